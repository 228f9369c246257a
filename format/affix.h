// What text starts or ends with. Shared by the command, the plugins and the interposer.
#ifndef PROFCTL_FORMAT_AFFIX_H
#define PROFCTL_FORMAT_AFFIX_H

#include <stdbool.h>
#include <string.h>

// The rest of `text` if it starts with `prefix`, or else NULL.
static inline const char *after_prefix(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return after_prefix(text, prefix) != NULL;
}

static inline bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

// The size of the UTF-8 byte-order mark that the `size` bytes start with, or 0 if there is none.
static inline size_t byte_order_mark_size(const char *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

#endif

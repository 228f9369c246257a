// Strings and lists of strings. xstrdup, xasprintf and the like are declared by libiberty.
#ifndef PROFCTL_CLI_BASE_TEXT_H
#define PROFCTL_CLI_BASE_TEXT_H

#include "cli/base/array.h"
#include "format/affix.h"

#include <libiberty/libiberty.h>
#include <string.h>

static inline bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool is_all_zeros(const void *data, size_t size) {
    const uint8_t *bytes = data;
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

// The position of `name` in a NULL-terminated array, or -1.
int name_index(const char *const *names, const char *name);

// The text may be NULL.
uint64_t hash_text(uint64_t seed, const char *text);

// Lower-case, two digits for each byte.
char *hex_text(struct span bytes);

// Appends one word for sh, quoted only if it has to be.
void buffer_add_shell_word(struct buffer *out, const char *word);

// Owns its strings. Once one was added, items[count] is NULL, so it serves as an argument vector.
struct strings {
    ARRAY_FIELDS(char *);
};

void strings_add(struct strings *strings, const char *text);
// Like strings_add, for a string that the list now owns.
void strings_adopt(struct strings *strings, char *text);
void strings_add_all(struct strings *strings, char *const *null_terminated);
bool strings_contain(const struct strings *strings, const char *text);
void strings_sort_unique(struct strings *strings);
void strings_free(struct strings *strings);
// For map_free: also frees the structure itself.
void strings_destroy(void *strings);

#endif

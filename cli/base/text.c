#include "cli/base/text.h"

#include "format/hash.h"

#include <stdarg.h>
#include <stdio.h>

#include <ctype.h>

// These two stand in for libiberty's, which guess the size of the result from the format. They do
// not know %zu, and then take a number for a string.
char *xvasprintf(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        xmalloc_failed(strlen(format));
    return text;
}

char *xasprintf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

int name_index(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (equal(names[i], name))
            return i;
    return -1;
}

char *hex_text(struct span bytes) {
    static const char digits[] = "0123456789abcdef";
    char *text = xcalloc(bytes.size * 2 + 1, 1);
    for (size_t i = 0; i < bytes.size; i++) {
        text[i * 2] = digits[bytes.data[i] >> 4];
        text[i * 2 + 1] = digits[bytes.data[i] & 15];
    }
    return text;
}

void buffer_add_shell_word(struct buffer *out, const char *word) {
    bool plain = *word;
    for (const char *at = word; *at; at++)
        plain &= isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at);
    if (plain) {
        buffer_add_text(out, word);
        return;
    }
    buffer_add_byte(out, '\'');
    for (const char *at = word; *at; at++) {
        if (*at == '\'')
            buffer_add_text(out, "'\\'");
        buffer_add_byte(out, *at);
    }
    buffer_add_byte(out, '\'');
}

void strings_adopt(struct strings *strings, char *text) {
    ARRAY_ADD(strings, text);
    ARRAY_ADD(strings, NULL);
    strings->count--;
}

void strings_add(struct strings *strings, const char *text) {
    strings_adopt(strings, xstrdup(text));
}

void strings_add_all(struct strings *strings, char *const *null_terminated) {
    for (; null_terminated && *null_terminated; null_terminated++)
        strings_add(strings, *null_terminated);
}

bool strings_contain(const struct strings *strings, const char *text) {
    return strings->count && name_index((const char *const *)strings->items, text) >= 0;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort_unique(struct strings *strings) {
    if (!strings->count)
        return;
    ARRAY_SORT(strings, compare_strings);
    size_t kept = 1;
    for (size_t i = 1; i < strings->count; i++) {
        if (equal(strings->items[i], strings->items[kept - 1]))
            free(strings->items[i]);
        else
            strings->items[kept++] = strings->items[i];
    }
    strings->count = kept;
    strings->items[kept] = NULL;
}

void strings_free(struct strings *strings) {
    ARRAY_EACH (text, strings)
        free(*text);
    ARRAY_FREE(strings);
}

uint64_t hash_text(uint64_t seed, const char *text) {
    return text ? hash_bytes(seed, text, strlen(text)) : hash_word(seed, 0);
}

void strings_destroy(void *strings) {
    strings_free(strings);
    free(strings);
}

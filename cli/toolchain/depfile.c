#include "cli/toolchain/depfile.h"

static size_t splice_length(const char *at) {
    return after_prefix(at, "\\\n") ? 2 : after_prefix(at, "\\\r\n") ? 3 : 0;
}

static bool ends_word(const char *at) {
    return strchr(" \t\r\n", *at) || splice_length(at);
}

// Before a blank, 2N+1 backslashes stand for N and the blank itself. Elsewhere they are plain.
static const char *take_backslashes(const char *at, struct buffer *word) {
    size_t count = strspn(at, "\\");
    bool escapes_blank = at[count] == ' ' || at[count] == '\t';
    bool escapes_next = escapes_blank ? count % 2 : at[count] == '#' || at[count] == ':';
    if (!escapes_blank && !escapes_next)
        count = 1;
    buffer_add(word, at, escapes_blank ? count / 2 : count - escapes_next);
    if (escapes_next)
        buffer_add_byte(word, at[count]);
    return at + count + escapes_next;
}

void depfile_parse(const char *text, struct strings *prerequisites) {
    bool in_targets = true;
    for (const char *at = text; *at;) {
        if (ends_word(at)) {
            in_targets |= *at == '\n';
            at += splice_length(at) ? splice_length(at) : 1;
            continue;
        }
        struct buffer word = {0};
        while (!ends_word(at)) {
            if (*at == '\\') {
                at = take_backslashes(at, &word);
            } else {
                buffer_add_byte(&word, *at);
                at += after_prefix(at, "$$") ? 2 : 1;
            }
        }
        if (!in_targets)
            strings_adopt(prerequisites, buffer_take(&word));
        else
            in_targets = at[-1] != ':';
        buffer_free(&word);
    }
}

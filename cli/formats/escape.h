// Source text and paths are arbitrary bytes. These keep them mere text in each kind of output.
#ifndef PROFCTL_CLI_FORMATS_ESCAPE_H
#define PROFCTL_CLI_FORMATS_ESCAPE_H

#include <stdio.h>

// The characters that a format gives a meaning to, each with what stands for it. The table ends
// with an all-zero entry.
struct replacement {
    char character;
    const char *text;
};

// Writes valid UTF-8 on one line. Invalid bytes, control characters other than the tab, and those
// that reorder text are spelled out as \xNN. `replacements` goes first, and may be NULL.
void put_escaped(FILE *out, const char *text, const struct replacement *replacements);

// For a terminal.
void put_plain(FILE *out, const char *text);
// For the content or a quoted attribute of an XML or HTML element.
void put_markup(FILE *out, const char *text);

#endif

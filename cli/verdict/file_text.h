// The text of one source file, by line. A verdict holds no text: whoever needs it reads one file
// at a time, so that a report on a large tree stays small.
#ifndef PROFCTL_CLI_VERDICT_FILE_TEXT_H
#define PROFCTL_CLI_VERDICT_FILE_TEXT_H

#include "cli/base/array.h"

struct file_text {
    char *bytes;
    ARRAY(char *) lines; // without their line ends or a byte order mark; a NUL became a space
};

// A file that cannot be read has no lines.
void file_text_read(struct file_text *text, const char *path);
// Numbered from 1. "" past the end. The bytes need not be UTF-8.
const char *file_text_line(const struct file_text *text, uint32_t number);
void file_text_free(struct file_text *text);

#endif

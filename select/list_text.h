// The text of a profile list or an ignore list: reading it, and cutting it into lines.
#ifndef PROFCTL_SELECT_LIST_TEXT_H
#define PROFCTL_SELECT_LIST_TEXT_H

#include <stddef.h>

// As the first line, it makes the patterns regular expressions.
#define VERSION_1_HEADER "#!special-case-list-v1"

// Returns the text, which the caller frees; or NULL, and sets *message. `what` names the kind of
// file in that message.
char *list_text_read(const char *what, const char *path, size_t *size, char **message);

// Gets a line with no blanks around it. Returns what is wrong, or NULL.
typedef char *line_visitor(char *line, unsigned number, void *context);

// Sets *copy to a copy of the text, into which the lines point. The caller frees it, also after a
// fault. Returns "NAME:LINE: cause" for the first fault, or NULL.
char *list_text_visit(const char *name, const char *text, size_t size, char **copy,
                      line_visitor *visit, void *context);

#endif

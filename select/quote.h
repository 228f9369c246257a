// Paths in double quotes with C escapes, as both git and line: rules write the awkward ones.
#ifndef PROFCTL_SELECT_QUOTE_H
#define PROFCTL_SELECT_QUOTE_H

// The path as a line: rule has it, quoted only if it has to be. The caller frees it.
char *path_quote(const char *path);

// Reads the quoted path at *text and moves past it. The caller frees the result, which is NULL if
// the quote is never closed or an escape is unknown.
char *path_unquote(const char **text);

#endif

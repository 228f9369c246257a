// The #include lines of a whole tree, read without regard to conditionals.
#ifndef PROFCTL_CLI_SELECTION_INCLUDE_LINES_H
#define PROFCTL_CLI_SELECTION_INCLUDE_LINES_H

#include <stdbool.h>

// `name` is what a line includes, less any leading ./ and ../, since the directory that it starts
// from is not known. Or a macro is defined as it, perhaps for an #include.
typedef void include_visitor(const char *name, bool is_macro, void *context);

// Leaves out the files that git ignores.
void include_lines_visit(const char *root, include_visitor *visit, void *context);

#endif

// The #include lines of a whole tree, read without regard to conditionals.
#ifndef PROFCTL_CLI_SELECTION_INCLUDE_LINES_H
#define PROFCTL_CLI_SELECTION_INCLUDE_LINES_H

// `file` is relative to the root. `name` is what it includes, less any leading ./ and ../, since
// the directory that it starts from is not known.
typedef void include_visitor(const char *file, const char *name, void *context);

// Leaves out the files that git ignores.
void include_lines_visit(const char *root, include_visitor *visit, void *context);

#endif

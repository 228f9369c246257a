// The #include lines of a whole tree, read without regard to conditionals.
#ifndef PROFCTL_CLI_SELECTION_INCLUDE_LINES_H
#define PROFCTL_CLI_SELECTION_INCLUDE_LINES_H

#include "cli/base/map.h"

enum naming {
    NAMED_BY_INCLUDE, // #include "a.inc"
    NAMED_BY_MACRO,   // #define PART "a.inc", perhaps for an #include
    NAMING_COUNT,
};

// Adds the names to the set, less any leading ./ and ../, since the directory that they start from
// is not known. Leaves out the files that git ignores, and those of other languages.
void include_lines_find(const char *root, enum naming naming, struct map *names);

#endif

// Finds a source inside another file. A build may compile a copy, or an amalgamation with no #line,
// and no compiler then reads the source itself.
#ifndef PROFCTL_CLI_RESULTS_SOURCE_COPIES_H
#define PROFCTL_CLI_RESULTS_SOURCE_COPIES_H

#include "cli/base/map.h"

// Starts as all zeros.
struct originals {
    struct map by_longest_line;
};

// The path must outlive them.
void originals_add(struct originals *originals, const char *path);
// The first of them whose lines, but for directives, are all in this file and in order; or NULL.
const char *originals_find_in(const struct originals *originals, const char *path);
void originals_free(struct originals *originals);

#endif

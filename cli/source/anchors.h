// A plugin selects a function by the lines that its compiler knows it to have. Those leave out the
// lines above its name, and lines of an initializer or a macro that yield no code of their own:
//
//     1   static int          <- a change here...
//     2   parse(void)         <- ...selects the function only by way of this line
//     3   {
//
// So a list for a change also names such anchors.
#ifndef PROFCTL_CLI_SOURCE_ANCHORS_H
#define PROFCTL_CLI_SOURCE_ANCHORS_H

#include "cli/base/array.h"

struct line_range {
    uint32_t first, last;
};

struct line_ranges {
    ARRAY_FIELDS(struct line_range);
};

// Both are sorted and disjoint. The result has the changed lines too, and with a NULL path no
// others.
struct line_ranges lines_with_anchors(const char *path, const struct line_range *changed,
                                      size_t count);

#endif

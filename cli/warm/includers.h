// The sources that may include a header. A Makefile written by hand often does not know them.
#ifndef PROFCTL_CLI_WARM_INCLUDERS_H
#define PROFCTL_CLI_WARM_INCLUDERS_H

#include "cli/base/map.h"
#include "cli/base/text.h"

// Starts with only `root` set.
struct includers {
    const char *root;
    bool searched;
    struct map by_name; // the files that include each name, as struct strings
};

// Appends the paths of the sources that include the header, directly or not. It may find too many.
// Finds none, at no cost, unless such a Makefile is in the header's directory or one above it.
void includers_find(struct includers *includers, const char *header, struct strings *sources);
void includers_free(struct includers *includers);

#endif

// Which files of a tree a compiler may read.
#ifndef PROFCTL_CLI_SELECTION_SOURCES_H
#define PROFCTL_CLI_SELECTION_SOURCES_H

#include "cli/base/map.h"

// Starts with only `root` set.
struct sources {
    const char *root;
    bool searched;
    struct map included; // the names in the tree's #include lines
};

// By the ending of the name. If that says nothing, by whether the tree includes such a name.
bool sources_contain(struct sources *sources, const char *name);
void sources_free(struct sources *sources);

// Whether a build or quilt made the untracked file `name` below `root`.
bool is_by_product(const char *root, const char *name);

#endif

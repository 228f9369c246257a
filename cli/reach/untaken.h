// Names the branches that were not taken, in the words of the source: "`n > 0` was never false".
#ifndef PROFCTL_CLI_REACH_UNTAKEN_H
#define PROFCTL_CLI_REACH_UNTAKEN_H

#include "cli/reach/reach.h"

// Starts as all zeros. It parses its file when it first has to.
struct branch_names {
    bool is_parsed;
    struct source source;
    struct pieces pieces;
    struct map conditions, labels; // from a branch's group, or its index, to a struct piece
};

struct untaken_branch {
    char *source;      // a condition or a label, on one line, and cut if it is long
    const char *words; // such as "was never true"
};

struct untaken_branches {
    ARRAY_FIELDS(struct untaken_branch);
};

// The branches are sorted by group and index. Empty unless the source has all of them.
struct untaken_branches untaken_branches_find(struct branch_names *names, const char *path,
                                              const struct branch *branches, size_t count);
void untaken_branches_free(struct untaken_branches *untaken);
void branch_names_free(struct branch_names *names);

#endif

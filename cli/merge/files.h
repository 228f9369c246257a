// Joins the verdicts of two jobs on one file.
#ifndef PROFCTL_CLI_MERGE_FILES_H
#define PROFCTL_CLI_MERGE_FILES_H

#include "cli/verdict/verdict.h"

struct file_merge {
    uint32_t job;             // the number of the one that is added
    const uint32_t *labels;   // the places of its labels in the merged verdict
    bool has_source_branches; // both have the programmer's branches, and not a compiler's
};

// Takes what it needs from `from`, which is still to be freed. `into` may have no lines yet.
void merge_file(const struct file_merge *merge, struct verdict_file *into,
                struct verdict_file *from);

#endif

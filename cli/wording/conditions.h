// Which conditions on a line of a verdict were never true, or never false.
#ifndef PROFCTL_CLI_WORDING_CONDITIONS_H
#define PROFCTL_CLI_WORDING_CONDITIONS_H

#include "cli/reach/untaken.h"
#include "cli/verdict/verdict.h"

// Starts with only the verdict and the file set. Its owner frees the names.
struct condition_reader {
    const struct verdict *verdict;
    const struct verdict_file *file;
    struct branch_names names;
};

// Empty if the line did not run, or if its branches are the compiler's own, as in count mode.
struct untaken_branches untaken_branches_of(struct condition_reader *reader,
                                            const struct verdict_line *line);

#endif

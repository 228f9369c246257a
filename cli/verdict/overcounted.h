// The lines to which clang's mapping gives the count of the code around them, whether or not they
// ran. It has no region for a lambda that was never emitted, nor for anything in a macro's
// arguments.
#ifndef PROFCTL_CLI_VERDICT_OVERCOUNTED_H
#define PROFCTL_CLI_VERDICT_OVERCOUNTED_H

#include "cli/source/source.h"
#include "cli/verdict/evidence.h"

// Returns a flag for each line, numbered from 1, which the caller frees. A flag holds only for a
// line that has a count, since only then is a lambda around it sure to be selected.
bool *find_overcounted_lines(const struct file_evidence *evidence, const struct source *source);

#endif

// One verdict from the results directories of several builds of one change. Each directory, a
// *job*, is judged by itself, and the verdicts are then joined line by line. Lines and branches are
// those of the source, so it does not matter which compiler, flags or target a job had.
#ifndef PROFCTL_CLI_MERGE_MERGE_H
#define PROFCTL_CLI_MERGE_MERGE_H

#include "cli/verdict/judge.h"

// `judging` is for every job, but for its directory. `expected` may be 0. Never fails: what is
// missing or does not fit is a problem of the verdict.
void merge_jobs(const struct judging *judging, const struct strings *dirs, size_t expected,
                struct verdict *verdict);

#endif

// Decides which units a report is about. Counts outlive rebuilds, so a results directory can hold
// some of units that the step log no longer names.
//
// Such a unit still counts if its sources are unchanged and it ran under the current selection: a
// test may well overwrite a binary that has run. Otherwise its counts are left out, which is a
// problem if its successor has not run since.
//
//     test.sh builds t from a.c, runs it, then builds t from b.c     a.c's counts still hold
//     the user runs t, edits a.c and builds t again                  they are stale until t runs
#ifndef PROFCTL_CLI_RESULTS_CURRENT_UNITS_H
#define PROFCTL_CLI_RESULTS_CURRENT_UNITS_H

#include "cli/results/build_index.h"
#include "cli/results/results.h"

// Moves those units' records from `build_index` to `results`, and adds problems and notes.
void take_current_units(struct build_index *build_index, const struct profile_index *profile_index,
                        struct results *results);

#endif

// Adds up the counts of the indexed profiles in memory, on all cores.
#ifndef PROFCTL_CLI_RESULTS_SUM_H
#define PROFCTL_CLI_RESULTS_SUM_H

#include "cli/results/build_index.h"
#include "cli/results/results.h"

// Fills in the tally and labels of `results`, and adds to its problems. Stock profiles need their
// units matched first.
void sum_all(struct profile_index *profile_index, const struct build_index *build_index,
             struct results *results);

// Only GCC's slots, and no labels. Also sets each such module's sum_max.
void sum_journals(struct profile_index *profile_index, struct tally *tally,
                  struct strings *problems);

#endif

// Profiles that libgcov and compiler-rt wrote. They name no units, so they have to be matched.
//
//     /tmp/x/b/parse.gcda     the unit with its stamp, and of several the one whose path ends alike
//     4711.profraw            the units of the link with its build id; with no id, the units whose
//                             functions are all in it
#ifndef PROFCTL_CLI_RESULTS_STOCK_H
#define PROFCTL_CLI_RESULTS_STOCK_H

#include "cli/results/build_index.h"

// Appends what makes stock runtimes write into the session. Unless `gcda_too`, libgcov goes on
// writing beside the objects, where gcov looks.
void stock_environment(const struct session *session, bool gcda_too, struct strings *environment);

// Appends where libgcov writes for the units whose records were read.
void stock_gcda_paths(const struct build_index *build_index, struct strings *paths);

// Sets the units of each stock module. One that fits no unit, or is a copy of counts that are in
// slots too, is left with none; the first kind is appended to `unmatched`.
void stock_match(struct profile_index *profile_index, const struct build_index *build_index,
                 struct strings *unmatched);

#endif

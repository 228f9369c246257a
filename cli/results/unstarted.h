// Modules whose runtime may never have started, such as a program with its own _start. If one left
// no profile, nothing tells whether a test ran it, so its lines are unknown and not missed.
#ifndef PROFCTL_CLI_RESULTS_UNSTARTED_H
#define PROFCTL_CLI_RESULTS_UNSTARTED_H

#include "cli/results/build_index.h"

// Turns the links of those modules into unmeasured steps, with the files of their units. So it
// does with the compiles of a firmware whose link was not seen.
void mark_unstarted_modules(struct build_index *build_index,
                            const struct profile_index *profile_index);

#endif

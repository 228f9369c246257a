// A clang runtime reads its module's data records in one layout. An object from a clang with
// another layout links and runs all the same, but its counts are misread or passed over.
#ifndef PROFCTL_CLI_RESULTS_MIXED_FORMATS_H
#define PROFCTL_CLI_RESULTS_MIXED_FORMATS_H

#include "cli/results/build_index.h"

// Adds a problem for each module that ran with such an object. Reads the records that it needs.
void find_mixed_formats(const struct profile_index *profile_index, struct build_index *build_index,
                        struct strings *problems);

#endif

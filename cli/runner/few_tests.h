// Picks a small set of tests that runs every line. The smallest is too hard to find in general.
#ifndef PROFCTL_CLI_RUNNER_FEW_TESTS_H
#define PROFCTL_CLI_RUNNER_FEW_TESTS_H

#include "cli/base/map.h"

// Each key of `lines` is an array of uint32_t: the numbers of the tests that run some line. Sets
// the chosen ones among `count` flags, which start as false. None of them can be left out, and of
// two tests that are as good the earlier is taken.
void choose_few_tests(const struct map *lines, bool *chosen, size_t count);

#endif

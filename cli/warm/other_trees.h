// One results directory may have seen several build trees. What `cover` did not build must not
// count as code that its tests missed.
#ifndef PROFCTL_CLI_WARM_OTHER_TREES_H
#define PROFCTL_CLI_WARM_OTHER_TREES_H

#include "cli/store/step.h"

// Drops from the log the instrumented outputs that no build tool has looked at since the build
// began, if others that it made or looked at stand for their files. Counts that they left stay.
void other_trees_forget(const char *dir, const struct steps *steps);

#endif

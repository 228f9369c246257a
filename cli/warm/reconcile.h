// The look at the step log after a build.
#ifndef PROFCTL_CLI_WARM_RECONCILE_H
#define PROFCTL_CLI_WARM_RECONCILE_H

#include "cli/base/error.h"

// Marks the configure checks that only their disappearance gives away, and the outputs that were
// replaced behind profctl's back. Restores lost backdates. Fails, naming each cause once, if
// anything is unmeasured. A build that `stands_alone` also forgets other trees
// (cli/warm/other_trees.h).
bool steps_reconcile(const char *dir, bool stands_alone, bool has_failed, struct error *error);

#endif

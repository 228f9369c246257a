// Finds what a plain build undid between `build` and `run`. Its tests would count nothing, and the
// report would take that for code that did not run.
#ifndef PROFCTL_CLI_WARM_REPLACED_H
#define PROFCTL_CLI_WARM_REPLACED_H

#include "cli/base/error.h"

// Marks the steps of such outputs as unmeasured.
bool replaced_mark(const char *dir, struct error *error);

#endif

// An archive of instrumented objects is backdated too. A Makefile may make it straight from the
// sources, and a plain build would then keep it and fail to link.
#ifndef PROFCTL_CLI_WARM_ARCHIVES_H
#define PROFCTL_CLI_WARM_ARCHIVES_H

#include "cli/base/error.h"

// Gives a backdate and a step to each such archive that this build's `ar` wrote.
bool archives_backdate(const char *dir, struct error *error);

#endif

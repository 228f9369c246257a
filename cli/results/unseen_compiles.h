// Whether a selected file that no compiler read is truly no part of the build. It may instead have
// been compiled where profctl cannot see, as in a container, or not at all by a command that
// builds nothing.
#ifndef PROFCTL_CLI_RESULTS_UNSEEN_COMPILES_H
#define PROFCTL_CLI_RESULTS_UNSEEN_COMPILES_H

#include "cli/selection/selection.h"

// After the command of `build` or `cover`: writes the build log (cli/store/build_log.h). If that
// fails, a report only lacks its assurance.
void conclude_build(const struct selection *selection, const char *dir, int status);

#endif

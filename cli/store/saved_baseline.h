// A baseline as baseline.json in the results directory. Only reports read it.
#ifndef PROFCTL_CLI_STORE_SAVED_BASELINE_H
#define PROFCTL_CLI_STORE_SAVED_BASELINE_H

#include "cli/selection/selection.h"

bool baseline_save(const struct selection *selection, const char *dir, struct error *error);
// Of the selection that is saved there. It stays empty if none was saved with that.
bool baseline_load(const char *dir, struct selection *selection, struct error *error);

#endif

// Keeps unit records as units/ID.unit, and adds their ids to a step.
#ifndef PROFCTL_CLI_BUILD_RECORDS_H
#define PROFCTL_CLI_BUILD_RECORDS_H

#include "cli/build/step.h"

// From an ELF object or module.
bool records_store_from_file(const char *dir, const char *path, struct step *step,
                             struct error *error);
// From encoded records, one after another.
bool records_store(const char *dir, struct span bytes, struct step *step, struct error *error);

#endif

// Keeps unit records as units/ID.unit, and adds their ids to a step.
#ifndef PROFCTL_CLI_BUILD_RECORDS_H
#define PROFCTL_CLI_BUILD_RECORDS_H

#include "cli/build/step.h"

// From an object or a module, be it ELF or LLVM bitcode, or from a plugin's copy of its records. If
// any record has a function that the compiler emitted, the step becomes STEP_INSTRUMENTED.
bool records_store(const char *dir, const char *path, struct step *step, struct error *error);

bool is_bitcode_without_records(const char *path);

#endif

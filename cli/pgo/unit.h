// What the compiler launcher asks about one unit in the modes pgo and use.
#ifndef PROFCTL_CLI_PGO_UNIT_H
#define PROFCTL_CLI_PGO_UNIT_H

#include "cli/build/scope.h"
#include "cli/build/step.h"
#include "cli/toolchain/toolchain.h"

struct pgo_unit {
    const struct call *call;
    const struct scope *scope; // the files that it reads
    const struct toolchain *toolchain;
    const struct selection *selection;
    const char *dir;
    const char *output; // canonical
};

// After a compile in pgo mode; the step has the ids of its records.
bool pgo_note_training_unit(const struct pgo_unit *unit, const struct step *step,
                            struct error *error);

// Before a compile in use mode: appends the options that name the profile. With none appended, the
// user's own command is run. A failure fails the compile.
bool pgo_add_use_flags(const struct pgo_unit *unit, struct strings *flags, struct error *error);

// Changes with the profile, and so makes `build --mode use` compile again. Every compile asks.
uint64_t pgo_profile_key(const char *dir);

#endif

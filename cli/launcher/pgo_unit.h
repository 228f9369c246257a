// What the compiler launcher asks about one call in the modes pgo and use.
#ifndef PROFCTL_CLI_LAUNCHER_PGO_UNIT_H
#define PROFCTL_CLI_LAUNCHER_PGO_UNIT_H

#include "cli/selection/scope.h"
#include "cli/store/step.h"
#include "cli/toolchain/toolchain.h"

// Starts each line of a refusal.
#define PGO_STALE_PREFIX "stale profile for "

struct pgo_unit {
    const struct call *call;
    const struct scope *scope; // the files that it reads
    const struct toolchain *toolchain;
    const struct selection *selection;
    const char *dir;
    const char *output; // canonical
};

// Starts as all zeros, which is also what it stays in the other modes.
struct pgo_compile {
    bool is_plain;        // the user's own command is to be run
    struct error refusal; // why it gets no profile, if that must fail the build
    bool counts_at_link;  // under LTO, clang's second round adds its counters there
    struct strings flags;
    char *trained_path;          // for the plugin's trained=, or NULL
    uint64_t digest;             // of what a compiler cache cannot see
    struct provenances *sources; // of a training compile
};

// Before the compile.
void pgo_plan_compile(const struct pgo_unit *unit, struct pgo_compile *compile);
// After it; the step has the ids of its records.
NEEDS_ERROR(4)
bool pgo_note_compile(const struct pgo_unit *unit, struct pgo_compile *compile,
                      const struct step *step, struct error *error);
void pgo_compile_free(struct pgo_compile *compile);

// Appends what a link needs for optimising at link time.
void pgo_add_link_flags(const struct pgo_unit *unit, struct strings *flags);

// For `flags --mode use`: appends the options that name what `collect` wrote.
void pgo_add_flags_by_hand(const struct toolchain *toolchain, const char *dir,
                           struct strings *flags);

#endif

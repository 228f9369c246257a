// The step log, steps/ in the results directory: one entry for each output that a compiler made
// under profctl. A new step for an output replaces the old one. `build` first drops the steps that
// its selection or a later plain build has outdated, so readers may take every step as current.
// It also drops those of compiles that read no selected file, which nothing needs any more.
// With flags by hand there are no steps.
#ifndef PROFCTL_CLI_STORE_STEP_H
#define PROFCTL_CLI_STORE_STEP_H

#include "cli/base/error.h"
#include "cli/base/text.h"
#include "cli/selection/selection.h"

enum step_outcome {
    STEP_PLAIN,        // holds no selected code, and has the bytes of a plain build
    STEP_INSTRUMENTED, // holds the records named in `units`
    STEP_OPTIMIZED,    // compiled with a profile, in use mode
    STEP_UNMEASURED,   // may hold selected code that has no counters; `reason` says why
    STEP_FILTERED,     // may lack some of the instrumentation that its options ask for
};

// Paths are canonical.
struct step {
    char *output;    // an object, a program or a shared library
    char *toolchain; // <family>-<version>-<triple>; "" if the compiler was not identified
    char *reason;    // a sentence, then perhaps a line of advice; NULL if nothing is wrong
    char *build_id;  // of a linked module, in hex; may be NULL
    enum step_outcome outcome;
    bool compiles, links;    // one call can do both; `-r` counts as no link
    bool is_configure_check; // reports and markers leave it out
    bool may_skip_hook;      // a link whose module can run without starting the runtime
    struct strings sources;  // the main files
    // The files that the compiler read, sources and headers, in which the list can select code.
    // A selected file that is in no step's `files` was never compiled.
    struct strings files;
    // Selected lines of those that a conditional kept from the compiler, as "FIRST-LAST:PATH".
    struct strings disabled;
    // Each is stored as units/ID.unit, with ID in 16 hex digits. For a link, the records found in
    // the module: with none, it is "linked, no counters".
    ARRAY(uint64_t) units;

    // How the next `build` tells whether the step still holds.
    struct strings reads;   // see scope_names; empty if `files` is
    uint64_t selection_key; // of the part of the selection that concerns them
    uint64_t output_state;  // a hash of the output's size and time
    char *lone_input; // of a link that has just one, as those of configure checks do; else NULL
    char *backdate;   // see cli/warm/warm.h; may be NULL
};

struct steps {
    ARRAY_FIELDS(struct step);
};

// Appends every step, sorted by output. A missing log is an empty one.
bool steps_load(const char *dir, struct steps *steps, struct error *error);
void steps_free(struct steps *steps);

// False, with a step of zeros, if the output has none that can be read.
bool step_load(const char *dir, const char *output, struct step *step);

char *step_path(const char *dir, const char *output);
bool step_save(const char *dir, const struct step *step, struct error *error);
void step_remove(const char *dir, const char *output);
void step_free(struct step *step);

// What a step's selection_key must be for it to hold. `mode_key` is from pgo_profile_key.
uint64_t step_selection_key(const struct selection *selection, uint64_t mode_key,
                            const struct step *step);

#endif

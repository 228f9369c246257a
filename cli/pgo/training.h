// What the training runs amount to: a copy of their profiles in pgo/profile/, which later runs do
// not disturb while a build reads it.
//
// Counts also outlive rebuilds. Say that the user trains app, edits parse.c, and builds and trains
// app again. clang knows functions only by name, so the old counts would blend into the new. The
// copy therefore leaves out a module that a later training has replaced.
#ifndef PROFCTL_CLI_PGO_TRAINING_H
#define PROFCTL_CLI_PGO_TRAINING_H

#include "cli/store/pgo.h"

// Collects the results, and sets the plan's key and is_context_sensitive. Fails with STATUS_DATA if
// training was lost, or executed nothing. Appends the training summary to `summary`.
bool training_prepare(const char *dir, struct use_plan *plan, struct buffer *summary,
                      struct error *error);

#endif

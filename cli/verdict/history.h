// Adds to a verdict what the base of its change says.
#ifndef PROFCTL_CLI_VERDICT_HISTORY_H
#define PROFCTL_CLI_VERDICT_HISTORY_H

#include "cli/verdict/evidence.h"
#include "cli/verdict/verdict.h"

// The commits, and each file's removed lines.
void history_add_removals(const struct selection *selection, struct verdict *verdict);
// Each file's `unchanged`.
void history_add_unchanged(const struct selection *selection, struct verdict *verdict);
// The `new_settings`.
void history_add_settings(const struct selection *selection, struct verdict *verdict);

#endif

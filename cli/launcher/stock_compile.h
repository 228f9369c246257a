// A compile under --no-plugin: each source gets the compiler's own coverage options, and then a
// record (stock_unit.h).
#ifndef PROFCTL_CLI_LAUNCHER_STOCK_COMPILE_H
#define PROFCTL_CLI_LAUNCHER_STOCK_COMPILE_H

#include "cli/launcher/job.h"

// Fails with the reason if the call cannot be measured in this way.
bool stock_can_compile(const struct job *job, struct error *error);

// Returns the compiler's status. If any selected function has code, the output is at `draft` and
// the step is STEP_INSTRUMENTED. Otherwise, or if it sets `trouble`, the caller compiles plainly.
int stock_compile(struct job *job, const struct strings *flags, const char *draft,
                  struct error *trouble);

#endif

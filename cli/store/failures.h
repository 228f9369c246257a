// The compiles and links that failed since the build began. Each is kept as the step that it would
// have been, apart from the step log, so that a report can say why a file was not compiled.
#ifndef PROFCTL_CLI_STORE_FAILURES_H
#define PROFCTL_CLI_STORE_FAILURES_H

#include "cli/store/step.h"

// A success takes back an earlier failure for the same output. Only advice depends on these, so
// none of them fails.
void failures_note(const char *dir, const struct step *step, bool failed);
void failures_load(const char *dir, struct steps *failures);
void failures_clear(const char *dir);

#endif

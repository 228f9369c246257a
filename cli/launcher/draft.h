// An instrumented output is made under another name, and backdated before it gets its own. So
// however a build is killed, no plain build finds an instrumented file that looks up to date.
#ifndef PROFCTL_CLI_LAUNCHER_DRAFT_H
#define PROFCTL_CLI_LAUNCHER_DRAFT_H

#include "cli/launcher/job.h"

char *draft_path(const struct job *job);

// Until it is called with NULL, a signal that ends this process removes the draft.
void draft_guard(const char *draft);

// Appends the call's words, changed to write the draft. Dependency files, notes and other side
// files keep their names and contents. Options that would hide selected code are left out.
void draft_add_words(const struct job *job, const char *draft, struct strings *argv);

#endif

// The verdict on one file, from its evidence and its text.
#ifndef PROFCTL_CLI_VERDICT_FILE_VERDICT_H
#define PROFCTL_CLI_VERDICT_FILE_VERDICT_H

#include "cli/verdict/evidence.h"
#include "cli/verdict/verdict.h"

// Adds the file, unless it has no selected line, and its problems. Calls with different verdicts
// may run at the same time.
void judge_file(const struct file_evidence *evidence, const struct selection *selection,
                struct verdict *verdict);

#endif

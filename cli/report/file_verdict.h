// The verdict on one file, from its evidence and its text.
#ifndef PROFCTL_CLI_REPORT_FILE_VERDICT_H
#define PROFCTL_CLI_REPORT_FILE_VERDICT_H

#include "cli/report/evidence.h"
#include "cli/report/verdict.h"

// Adds the file, unless it has no selected line, and its problems. Calls with different verdicts
// may run at the same time.
void judge_file(const struct file_evidence *evidence, const struct selection *selection,
                struct verdict *verdict);

#endif

// Finds the selected lines that a conditional keeps from the compiler, for --skip-unbuilt.
//
//     #ifdef _WIN32
//     #define CLOSE(s) closesocket(s)
//     #endif
//
// No plugin hears of line 2, whether it was disabled or only never used. Only the preprocessor can
// tell, so it is asked, but only if a selected line lies under a conditional.
#ifndef PROFCTL_CLI_LAUNCHER_DISABLED_LINES_H
#define PROFCTL_CLI_LAUNCHER_DISABLED_LINES_H

#include "cli/launcher/job.h"

// Fills in the step's `disabled`. Whatever cannot be told stays out of it.
void find_disabled_lines(struct job *job);

#endif

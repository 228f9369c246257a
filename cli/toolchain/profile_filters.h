// The options with which a build narrows its own coverage, or moves its tables out of the program.
// They would do the same to profctl's counters, and selected code that ran would show as missed.
#ifndef PROFCTL_CLI_TOOLCHAIN_PROFILE_FILTERS_H
#define PROFCTL_CLI_TOOLCHAIN_PROFILE_FILTERS_H

#include "cli/base/text.h"

// Removes them from a command line, with any -Xclang or -mllvm that carries them.
void drop_profile_filters(struct strings *argv);

#endif

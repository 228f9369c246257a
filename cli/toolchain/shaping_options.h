// Which of a compiler's options a profile depends on.
#ifndef PROFCTL_CLI_TOOLCHAIN_SHAPING_OPTIONS_H
#define PROFCTL_CLI_TOOLCHAIN_SHAPING_OPTIONS_H

#include "cli/toolchain/call.h"

// Appends them in order, each joined with its value. An option that is not known counts.
void add_shaping_options(const struct call *call, struct strings *options);

#endif

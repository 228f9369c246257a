// Dependency files, as -MD writes them.
#ifndef PROFCTL_CLI_TOOLCHAIN_DEPFILE_H
#define PROFCTL_CLI_TOOLCHAIN_DEPFILE_H

#include "cli/base/text.h"

enum { DEPFILE_SIZE_LIMIT = 64 << 20 };

// Appends the prerequisites of every rule, unescaped.
void depfile_parse(const char *text, struct strings *prerequisites);

#endif

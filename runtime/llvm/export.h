// The name of clang's ordinary profile, as a pattern like LLVM_PROFILE_FILE's.
#ifndef PROFCTL_RUNTIME_LLVM_EXPORT_H
#define PROFCTL_RUNTIME_LLVM_EXPORT_H

#include "runtime/path.h"

#include <stdbool.h>

// NULL goes back to the default. Unless the name merges, another process's file there is removed.
void export_set_pattern(const char *text) INTERNAL(export_set_pattern);
// This process's file.
void export_name(struct path *path) INTERNAL(export_name);

#endif

// mode=filter: keeps the build's own sanitizers and tracing out of unselected functions.
#ifndef PROFCTL_LLVM_PASS_FILTER_MODE_H
#define PROFCTL_LLVM_PASS_FILTER_MODE_H

#include "llvm-pass/shim.h"
#include "llvm-pass/unit.h"

// Returns what is wrong, or NULL.
char *filter_mode_handle(struct unit *unit, enum pass_event event);

#endif

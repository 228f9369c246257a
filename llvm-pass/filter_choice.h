// Filter mode: which functions the list selects.
#ifndef PROFCTL_LLVM_PASS_FILTER_CHOICE_H
#define PROFCTL_LLVM_PASS_FILTER_CHOICE_H

#include "llvm-pass/unit.h"

// Fills in the unit's functions, each with its decision. Returns what is wrong, or NULL.
char *filter_choose(struct unit *unit);

// Selects the functions into which a selected always_inline function will be inlined.
void filter_select_inliners(struct unit *unit);

#endif

// Filter mode: code that builds only because the optimiser inlines it. LLVM does not inline between
// functions with different sanitizers.
#ifndef PROFCTL_LLVM_PASS_FILTER_INLINING_H
#define PROFCTL_LLVM_PASS_FILTER_INLINING_H

#include "llvm-pass/unit.h"

// The function in which this use of another is a call of it, or NULL.
LLVMValueRef filter_direct_caller(LLVMUseRef use);

// Makes a function always_inline if it needs its arguments to be constants, and static if it is a C
// inline function, whose external definition may exist nowhere.
void filter_stop_relying_on_inliner(const struct unit *unit);

#endif

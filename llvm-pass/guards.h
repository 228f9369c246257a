// What becomes of markers once LLVM has optimised the code around them.
#ifndef PROFCTL_LLVM_PASS_GUARDS_H
#define PROFCTL_LLVM_PASS_GUARDS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "witness/guards.h"

// For each unit, before all else. One that may do without guards gets them only for threads.
void guards_choose(LLVMModuleRef module, bool may_do_without);

// After all optimisation. Returns whether it changed the module.
bool guards_replace_markers(LLVMModuleRef module);

// For loops.cpp.

// Whether the function has markers, and it is known where control may stop between them.
bool guards_may_move(LLVMValueRef function);
bool guards_is_marker(LLVMValueRef instruction);
bool guards_is_counter_access(LLVMValueRef instruction);
bool guards_is_stop(LLVMValueRef instruction);
struct seal guards_seal_for(const LLVMValueRef *markers, size_t count);
// Both add code before an instruction. The first returns whether all the witnesses have the bit.
LLVMValueRef guards_test(LLVMValueRef before, const LLVMValueRef *markers, size_t count,
                         unsigned bit);
void guards_add_bits(LLVMValueRef before, LLVMValueRef marker, unsigned bits);

#ifdef __cplusplus
}
#endif

#endif

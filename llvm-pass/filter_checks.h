// Filter mode: takes one function's instrumentation away.
//
// Most kinds are added by a later pass, which looks at the function's attributes. But clang itself
// emits UBSan's checks:
//
//     br i1 %fits, label %onward, label %handler, !nosanitize
//   handler:
//     call void @__ubsan_handle_add_overflow(...)
//
// There the branch is made constant, and the call goes, with all that only these two needed.
#ifndef PROFCTL_LLVM_PASS_FILTER_CHECKS_H
#define PROFCTL_LLVM_PASS_FILTER_CHECKS_H

#include "llvm-pass/ir.h"
#include "select/sanitizers.h"

// Returns the dropped sanitizers that share a check with a kept one, and so are still there.
sanitizer_set filter_remove_ubsan(LLVMValueRef function, sanitizer_set dropped, sanitizer_set kept);
// -finstrument-functions, whose calls come before inlining.
void filter_remove_entry_calls(LLVMValueRef function);

// For a function that is about to lose ASan. The frames that a call such as pthread_exit abandons
// may be those of selected functions.
void filter_clear_red_zones_before_leaving(LLVMValueRef function);

// These two act on what is added after inlining. The second is for fuzzer coverage, -pg and XRay.
void filter_switch_off_sanitizers(LLVMValueRef function, sanitizer_set dropped);
void filter_switch_off_tracing(LLVMValueRef function);

// Whether this LLVM has an attribute for the pass behind -fsanitize=local-bounds.
bool filter_knows_local_bounds(void);

#endif

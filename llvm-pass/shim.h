// The border between the pass, in C, and the parts of LLVM that have no C API.
#ifndef PROFCTL_LLVM_PASS_SHIM_H
#define PROFCTL_LLVM_PASS_SHIM_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// What the shim calls.

// Ends the process with a message if the LLVM that loaded the pass is another major version.
void pass_check_host(void);
// Keeps a value from the command line.
void pass_set_option(const char *key, const char *value);
// The keys of the options; NULL-terminated.
const char *const *pass_option_keys(void);

enum pass_event {
    EVENT_START,       // the unit is as clang made it
    EVENT_BEFORE_GCOV, // --coverage
    EVENT_AFTER_GCOV,
    EVENT_BEFORE_GENERATE, // -fprofile-generate, or its context-sensitive kind
    EVENT_AFTER_GENERATE,
    EVENT_BEFORE_USE, // -fprofile-use
    EVENT_AFTER_USE,
    EVENT_CONTEXT_SENSITIVE, // such instrumentation follows, here or at link time
    EVENT_BEFORE_LOWERING,   // of llvm.instrprof calls into counters
    EVENT_AFTER_LOWERING,
    EVENT_END, // the unit is optimised
};
void pass_handle(enum pass_event event, LLVMModuleRef module);

// What the shim provides.

void shim_error(LLVMModuleRef module, const char *message);
// Has the block's phis take from `to` what they took on one way from `from`.
void shim_move_way_in(LLVMBasicBlockRef block, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
// Puts a new block before the instruction, which runs only if the condition holds, and returns its
// jump.
LLVMValueRef shim_add_if(LLVMValueRef condition, LLVMValueRef before, bool is_rare);
// Says that the call may read any memory, but writes none that the program can name. Before LLVM 16
// there is no way to.
void shim_limit_to_hidden_writes(LLVMValueRef call);
bool shim_is_call_with_effects(LLVMValueRef instruction);
// Ends the compiler with success, but with no output.
void shim_abandon_unit(void);
uint64_t shim_md5(const char *text, size_t size);
bool shim_inflate(const uint8_t *data, size_t size, uint8_t *out, size_t out_size);
// NULL unless the name is mangled. The caller frees the result.
char *shim_demangle(const char *name);
// Like -mllvm -NAME=VALUE, unless the user gave that option.
void shim_default_option(const char *name, const char *value);
bool shim_is_option_given(const char *name);
// As if the user had not given -mllvm -NAME.
void shim_forget_option(const char *name);
// Visits the arguments with each @file expanded.
void shim_each_argument(int count, const char *const *arguments,
                        void (*visit)(const char *argument, void *context), void *context);

#ifdef __cplusplus
}
#endif

#endif

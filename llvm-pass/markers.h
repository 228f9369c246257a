// What stands for a witness while LLVM optimises: an empty piece of assembly.
//
// A store would not do. LLVM merges those of two ways into one store through a computed address,
// reloads what it had in registers after each, and holds them against a function that it might
// inline. guards.c replaces the markers when all that is over.
#ifndef PROFCTL_LLVM_PASS_MARKERS_H
#define PROFCTL_LLVM_PASS_MARKERS_H

#include "llvm-pass/ir.h"

void build_marker(LLVMBuilderRef builder, LLVMValueRef address, uint32_t witness);
bool is_marker(LLVMValueRef instruction);
LLVMValueRef marker_address(LLVMValueRef marker);
uint32_t marker_witness(LLVMValueRef marker);

// A NULL value stands for 1.
void build_witness_store(LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef value);
// Assembly that is never dropped or moved, and takes the addresses of bytes as its first operands.
LLVMValueRef build_assembly(LLVMBuilderRef builder, const char *text, const char *constraints,
                            LLVMValueRef *operands, unsigned count);

#endif

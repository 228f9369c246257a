// Which blocks of a function run equally often, and which sum of counters says how often.
//
// clang's mapping gives each stretch of source a sum of counters, and nothing ties that to a block.
// So the pass invents a run: a random flow through the control-flow graph that is conserved at each
// block. Two counts that are equal under it are equal in every run in which each call returns.
#ifndef PROFCTL_LLVM_PASS_FLOW_H
#define PROFCTL_LLVM_PASS_FLOW_H

#include "llvm-pass/ir.h"

struct flow_block {
    LLVMBasicBlockRef code;
    uint64_t flow; // 0 if control cannot get there
    bool ordinary; // control gets there with no exception
};

// Returns the blocks in the function's order; the caller frees them.
struct flow_block *flow_invent(LLVMValueRef function, size_t *block_count);

#endif

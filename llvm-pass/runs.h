// A function cut into runs: instructions that execute together, unless a signal comes. A run ends
// at each branch and each call. Runs are numbered in the function's order.
#ifndef PROFCTL_LLVM_PASS_RUNS_H
#define PROFCTL_LLVM_PASS_RUNS_H

#include "llvm-pass/unit.h"

struct run {
    LLVMValueRef first;
    // Only for the second arm of a ?: that clang made no branch for, which is reached if this is 0.
    LLVMValueRef step;
    uint64_t flow;   // as in flow.h
    int32_t counter; // that only this run increments, or ABSENT
    int32_t witness; // ABSENT until it needs one
    bool has_call, ends_in_call, returns;
    bool may_stop; // it has a call, or an instruction that can fault
};

// Where in the function's own text a run has code.
struct point {
    source_place place;
    uint32_t run;
    bool solid; // it is the work of a statement, not a jump or a clean-up
};

struct runs {
    struct run *items;
    struct point *points; // sorted by place
    uint64_t *counter_flows;
    size_t count, point_count, counter_count;
    struct value_map block_runs; // each block to its first run
};

struct runs runs_find(struct unit *unit, const struct function *function);
void runs_free(struct runs *runs);

// Whether every way to run `b` passes `a`. May say no if that is hard to see.
bool runs_dominates(const struct runs *runs, size_t a, size_t b);

// A store saved in a hot loop is worth some reasoning. Visits runs of which one or more are reached
// if and only if `run` is, preferring those that leave a trace anyway. At worst, visits `run`.
void runs_visit_stand_ins(const struct runs *runs, size_t run,
                          void (*visit)(size_t run, void *context), void *context);

#endif

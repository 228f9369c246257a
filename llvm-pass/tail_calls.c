// Finds the calls that the optimiser may turn into jumps. A witness after one would prevent that,
// and a program that relies on it would run out of stack.
#include "llvm-pass/versions.h"
#include "llvm-pass/witness.h"

enum { LONGEST_TAIL = 64 }; // in blocks

// All the ways out of a scope share one block of clean-ups. clang stores a number for the way in a
// variable first, and switches on it afterwards. Most builds of clang discard the variable's name.
static bool is_way_variable(LLVMValueRef variable) {
    if (!LLVMIsAAllocaInst(variable))
        return false;
    EACH_USE (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef next = LLVMIsALoadInst(user) ? LLVMGetNextInstruction(user) : NULL;
        if (!(LLVMIsAStoreInst(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 0))) &&
            !(next && LLVMIsASwitchInst(next)))
            return false;
    }
    return true;
}

// clang's own variable for the result is loaded only to be returned, at the same place.
static bool is_result_variable(LLVMValueRef variable) {
    if (!LLVMIsAAllocaInst(variable))
        return false;
    bool is_loaded = false;
    EACH_USE (use, variable) {
        LLVMValueRef user = LLVMGetUser(use), next = LLVMGetNextInstruction(user);
        is_loaded |= LLVMIsALoadInst(user) != NULL;
        if (!LLVMIsAStoreInst(user) &&
            !(LLVMIsALoadInst(user) && LLVMIsAReturnInst(next) &&
              LLVMGetDebugLocLine(user) == LLVMGetDebugLocLine(next) &&
              LLVMGetDebugLocColumn(user) == LLVMGetDebugLocColumn(next)))
            return false;
    }
    return is_loaded;
}

static LLVMBasicBlockRef switch_target(LLVMValueRef choice, LLVMValueRef value) {
    for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); i++)
        if (SWITCH_CASE_VALUE(choice, i) == value)
            return LLVMGetSuccessor(choice, i);
    return LLVMGetSuccessor(choice, 0);
}

static bool does_nothing(LLVMValueRef instruction) {
    const char *callee = callee_name(instruction);
    return starts_with(callee, "llvm.lifetime.") || starts_with(callee, "llvm.dbg.") ||
           starts_with(callee, "llvm.instrprof.") || LLVMIsABitCastInst(instruction) ||
           LLVMIsAPHINode(instruction) || LLVMIsAExtractValueInst(instruction);
}

void tail_find(LLVMValueRef call, struct value_map *tail) {
    LLVMBasicBlockRef blocks[LONGEST_TAIL];
    LLVMValueRef way = NULL, at = LLVMGetNextInstruction(call);
    size_t count = 0;
    bool is_result = false; // has been stored as that
    while (at && !LLVMIsAReturnInst(at)) {
        LLVMValueRef address = LLVMIsAStoreInst(at)  ? LLVMGetOperand(at, 1)
                               : LLVMIsALoadInst(at) ? LLVMGetOperand(at, 0)
                                                     : NULL;
        LLVMBasicBlockRef next = LLVMIsABranchInst(at) && !LLVMIsConditional(at)
                                     ? LLVMGetSuccessor(at, 0)
                                 : LLVMIsASwitchInst(at) && way ? switch_target(at, way)
                                                                : NULL;
        if (next && count < LONGEST_TAIL) {
            at = LLVMGetFirstInstruction(blocks[count++] = next);
            continue;
        }
        if (address && is_result_variable(address))
            is_result |= LLVMIsAStoreInst(at) && !LLVMIsConstant(LLVMGetOperand(at, 0));
        else if (address && is_way_variable(address))
            way = LLVMIsAStoreInst(at) ? LLVMGetOperand(at, 0) : way;
        else if (!does_nothing(at))
            return;
        at = LLVMGetNextInstruction(at);
    }
    LLVMValueRef result = at && LLVMGetNumOperands(at) ? LLVMGetOperand(at, 0) : NULL;
    if (!at || (result && !is_result && (LLVMIsConstant(result) || !LLVMGetFirstUse(call))))
        return;
    value_map_put(tail, call, 0);
    for (size_t i = 0; i < count; i++) {
        value_map_put(tail, blocks[i], 0);
        value_map_put(
            tail, LLVMGetBasicBlockTerminator(i ? blocks[i - 1] : LLVMGetInstructionParent(call)),
            0);
    }
}

// Whether each way into the block can be given an instruction.
static bool has_plain_ways_in(const struct study *study, LLVMBasicBlockRef block, unsigned depth) {
    EACH_USE (use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef jump = LLVMGetUser(use);
        if (!LLVMIsABranchInst(jump) && !LLVMIsASwitchInst(jump))
            return false;
        LLVMBasicBlockRef from = LLVMGetInstructionParent(jump);
        if (value_map_get(&study->tail, from) != ABSENT &&
            (LLVMIsASwitchInst(jump) || depth > LONGEST_TAIL ||
             !has_plain_ways_in(study, from, depth + 1)))
            return false;
    }
    return !LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

static void copy_to_ways_in(const struct study *study, LLVMBuilderRef builder,
                            LLVMValueRef increment, LLVMBasicBlockRef block) {
    LLVMValueRef *jumps = NULL;
    size_t count = 0;
    EACH_USE (use, LLVMBasicBlockAsValue(block))
        *APPEND(jumps, count) = LLVMGetUser(use);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef place = jumps[i];
        if (value_map_get(&study->tail, LLVMGetInstructionParent(place)) != ABSENT) {
            copy_to_ways_in(study, builder, increment, LLVMGetInstructionParent(place));
            continue;
        }
        unsigned way = 0;
        while (LLVMGetSuccessor(place, way) != block)
            way++;
        if (LLVMGetNumSuccessors(place) > 1)
            place = split_way(place, way);
        for (LLVMValueRef at = place; at; at = LLVMGetPreviousInstruction(at))
            place = LLVMIsACallInst(at) && value_map_get(&study->tail, at) != ABSENT ? at : place;
        LLVMPositionBuilderBefore(builder, place);
        LLVMInsertIntoBuilder(builder, LLVMInstructionClone(increment));
    }
    free(jumps);
}

// The witnesses may have been placed before these, so the originals stay until those are set.
void tail_clear_counters(struct study *study) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(study->unit->module));
    for (size_t i = 0; i < study->counter_count; i++) {
        LLVMValueRef increment = study->counters[i].increment;
        LLVMBasicBlockRef block = increment ? LLVMGetInstructionParent(increment) : NULL;
        if (block && value_map_get(&study->tail, block) != ABSENT &&
            has_plain_ways_in(study, block, 0)) {
            copy_to_ways_in(study, builder, increment, block);
            *APPEND(study->sites->moved, study->sites->moved_count) = increment;
        }
    }
    LLVMDisposeBuilder(builder);
}

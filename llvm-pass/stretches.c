// Cuts a function into the stretches of witness/plan.h, and makes facts of its debug locations.
//
// clang emits code in the order of the source. So an instruction that lies further on than all
// before it in its block may start a statement, and one that lies further back finishes one: in
// `x = f(a);` the order is `a`, `f`, `=`, and the store needs no witness after the call.
#include "format/hash.h"
#include "llvm-pass/shim.h"
#include "llvm-pass/witness.h"

#include <ctype.h>

// Code with no branch and no join in it, though it may have calls that can throw.
struct chain {
    struct position last, furthest;   // of its facts
    uint32_t calls_line, calls_start; // calls on one line share the stretch that proves them made
    uint32_t *calls;                  // facts that still need a proof that they returned
    size_t call_count;
    bool is_suspending; // nothing may be stored between a coroutine's save and its suspension
};

struct cutter {
    struct study *study;
    struct plan *plan;
    struct value_map seen;
    source_place furthest; // in the function's own file
    struct chain chain;
    uint32_t stretch;
    // A coroutine copies its parameters before it first suspends, at the place of its first
    // co_await.
    bool is_starting_coroutine;
};

uint32_t add_stretch(struct study *study, struct site site, unsigned flags) {
    site.stretch = plan_add_stretch(&study->unit->plan, flags);
    *APPEND(study->sites->items, study->sites->count) = site;
    return site.stretch;
}

ptrdiff_t counter_of(const struct study *study, LLVMValueRef instruction) {
    enum { INDEX = 3 };
    return starts_with(callee_name(instruction), "llvm.instrprof.increment") &&
                   base_object(LLVMGetOperand(instruction, 0)) == study->function->name_variable
               ? (ptrdiff_t)constant_operand(instruction, INDEX)
               : ABSENT;
}

// Whether control may not come back from it.
static bool is_call(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction))
        return false;
    const char *name = callee_name(instruction);
    return !starts_with(name, "llvm.") || strstr(name, "trap") ||
           starts_with(name, "llvm.eh.sjlj.");
}

// Of a variable, at a fixed offset.
static bool is_safe_address(LLVMValueRef address, bool written) {
    for (; LLVMIsAGetElementPtrInst(address) || LLVMIsABitCastInst(address);
         address = LLVMGetOperand(address, 0))
        for (int i = 1; i < LLVMGetNumOperands(address); i++)
            if (!LLVMIsAConstantInt(LLVMGetOperand(address, i)))
                return false;
    address = base_object(address);
    return LLVMIsAAllocaInst(address) ||
           (LLVMIsAGlobalVariable(address) && !(written && LLVMIsGlobalConstant(address)) &&
            LLVMGetLinkage(address) != LLVMExternalWeakLinkage);
}

bool may_stop(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return LLVMGetVolatile(instruction) ||
               !is_safe_address(LLVMGetOperand(instruction, 0), false);
    case LLVMStore:
        return LLVMGetVolatile(instruction) ||
               !is_safe_address(LLVMGetOperand(instruction, 1), true);
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem: {
        LLVMValueRef divisor = LLVMGetOperand(instruction, 1);
        return !LLVMIsAConstantInt(divisor) || LLVMIsNull(divisor);
    }
    case LLVMAlloca:
    case LLVMAtomicCmpXchg:
    case LLVMAtomicRMW:
    case LLVMCallBr:
    case LLVMVAArg:
        return true;
    default:
        return is_call(instruction) || starts_with(callee_name(instruction), "llvm.coro.") ||
               starts_with(callee_name(instruction), "llvm.mem") ||
               starts_with(callee_name(instruction), "llvm.experimental.constrained.");
    }
}

bool awaits_checks(LLVMValueRef function) {
    return has_attribute(function, "sanitize_address") ||
           has_attribute(function, "sanitize_hwaddress") ||
           has_attribute(function, "sanitize_memory") || has_attribute(function, "sanitize_thread");
}

static bool is_destructor(const char *name) {
    return starts_with(name, "_ZN") &&
           (ends_with(name, "D0Ev") || ends_with(name, "D1Ev") || ends_with(name, "D2Ev"));
}

// What clang adds around the programmer's code, and may give the location of other code.
static bool is_bookkeeping(LLVMValueRef instruction) {
    static const char annotation[] = "annotation"; // of -ftrivial-auto-var-init
    const char *callee = callee_name(instruction);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    return starts_with(callee, "llvm.instrprof.") || starts_with(callee, "llvm.dbg.") ||
           starts_with(callee, "llvm.lifetime.") || is_destructor(callee) ||
           LLVMIsAAllocaInst(instruction) || LLVMIsAPHINode(instruction) ||
           LLVMIsABitCastInst(instruction) || LLVMIsAUnreachableInst(instruction) ||
           ((*callee || LLVMIsAStoreInst(instruction)) &&
            LLVMGetMetadata(instruction,
                            LLVMGetMDKindIDInContext(context, annotation, sizeof annotation - 1)));
}

// As the source would call it: with no scope, template arguments or parameters.
static char *plain_name(const char *symbol) {
    char *whole = shim_demangle(symbol);
    const char *text = whole                                ? whole
                       : strcmp(symbol, "__cxa_throw") == 0 ? "throw"
                                                            : symbol,
               *start = text, *end = text;
    int depth = 0;
    for (const char *at = text; *at && (depth || *at != '(' || starts_with(at, "(anon")); at++) {
        bool is_word = !depth && (isalnum((unsigned char)*at) || *at == '_');
        start = is_word && at != end ? at : start;
        end = is_word ? at + 1 : end;
        depth += (*at == '<' || *at == '[') - (*at == '>' || *at == ']');
    }
    char *name = select_format("%.*s", (int)(end - start), start);
    free(whole);
    return name;
}

static void end_calls(struct cutter *cutter, uint32_t stretch) {
    for (size_t i = 0; i < cutter->chain.call_count; i++)
        plan_prove(cutter->plan, cutter->chain.calls[i], 1, stretch);
    cutter->chain.call_count = cutter->chain.calls_line = 0;
}

static void add_call(struct cutter *cutter, struct fact fact, struct position position) {
    struct chain *chain = &cutter->chain;
    if (chain->calls_line != place_line(position.place)) {
        end_calls(cutter, cutter->stretch);
        chain->calls_line = place_line(position.place);
        chain->calls_start = cutter->stretch;
    }
    uint32_t number = *APPEND(chain->calls, chain->call_count) =
        add_fact(cutter->study, fact, position);
    plan_prove(cutter->plan, number, 0, chain->calls_start);
}

static void add_reach(struct cutter *cutter, uint32_t flags, struct position position) {
    end_calls(cutter, cutter->stretch);
    plan_prove(cutter->plan,
               add_fact(cutter->study, (struct fact){.kind = FACT_REACH, flags}, position), 0,
               cutter->stretch);
}

// All the code of a macro has the place of its use, and the first of it proves that.
static bool is_new(struct cutter *cutter, struct position position) {
    const struct function *function = cutter->study->function;
    const void *key =
        (const void *)(uintptr_t)(hash_word((uintptr_t)position.source, position.place) | 1);
    bool is_own =
        cutter->study->made_at.source || (position.source == cutter->study->own_source &&
                                          place_line(position.place) >= function->first_line &&
                                          place_line(position.place) <= function->last_line);
    bool was_seen = value_map_get(&cutter->seen, key) != ABSENT;
    value_map_put(&cutter->seen, key, 0);
    return !was_seen || !is_own || !(uint32_t)position.place;
}

static void add_facts(struct cutter *cutter, LLVMValueRef instruction) {
    struct study *study = cutter->study;
    struct chain *chain = &cutter->chain;
    struct position position = position_of(study->unit, instruction);
    if (!position.source || is_bookkeeping(instruction) || chain->is_suspending ||
        cutter->is_starting_coroutine)
        return;
    bool is_own = position.source == study->own_source;
    bool is_jump = LLVMIsATerminatorInst(instruction) && !LLVMIsAInvokeInst(instruction) &&
                   !LLVMIsACallBrInst(instruction);
    // A jump may have kept the location of a statement that it is no part of.
    if (is_jump && is_own && position.place <= cutter->furthest)
        return;
    if (is_own && position.place > cutter->furthest)
        cutter->furthest = position.place;
    bool is_first = is_new(cutter, position);
    bool is_onward =
        position.source != chain->furthest.source || position.place > chain->furthest.place;
    if (is_first && is_vague_use(study, position))
        add_reach(cutter, FACT_VAGUE, position);
    else if (is_first && (is_onward || place_line(position.place) != place_line(chain->last.place)))
        add_reach(cutter, is_jump ? FACT_JUMP : 0, position);
    if (is_first) {
        chain->last = position;
        chain->furthest = is_onward ? position : chain->furthest;
    }
    if (!is_call(instruction))
        return;
    if (is_vague_use(study, position)) {
        char *name = plain_name(callee_name(instruction));
        end_calls(cutter, cutter->stretch);
        add_call(cutter, (struct fact){.kind = FACT_CALL, FACT_VAGUE, .name = name}, position);
        free(name);
    }
    // A call under a macro's own `if` does not tell whether the use was reached.
    if (chain->last.source == position.source && chain->last.place == position.place)
        add_call(cutter, (struct fact){.kind = FACT_CALL}, position);
}

static bool has_phi(LLVMBasicBlockRef block) {
    return LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

// Whether a store can be put on that way.
static bool has_room(LLVMValueRef jump, unsigned way) {
    return LLVMIsABranchInst(jump) ||
           ((LLVMIsASwitchInst(jump) || (LLVMIsAInvokeInst(jump) && !way)) &&
            !has_phi(LLVMGetSuccessor(jump, way)));
}

static bool continues_chain(LLVMValueRef jump) {
    LLVMBasicBlockRef next = LLVMIsAInvokeInst(jump) ? LLVMGetNormalDest(jump) : NULL;
    return next && next == LLVMGetNextBasicBlock(LLVMGetInstructionParent(jump)) &&
           !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next)));
}

static void add_ways_out(struct cutter *cutter, LLVMValueRef jump) {
    struct study *study = cutter->study;
    unsigned count = LLVMGetNumSuccessors(jump);
    bool ends_tail = value_map_get(&study->tail, jump) != ABSENT;
    bool goes_on = count == 1 || LLVMIsAInvokeInst(jump);
    uint32_t first = cutter->plan->stretch_count;
    value_map_put(&study->ways, jump, first);
    for (unsigned i = 0; i < count; i++) {
        uint32_t target = value_map_get(&study->starts, LLVMGetSuccessor(jump, i));
        bool is_tail =
            ends_tail && value_map_get(&study->tail, LLVMGetSuccessor(jump, i)) != ABSENT;
        uint32_t way = add_stretch(study, (struct site){.before = jump, .way = (int)i},
                                   is_tail || cutter->chain.is_suspending ? STRETCH_NO_ROOM : 0);
        bool is_open = has_room(jump, i);
        if (is_open)
            plan_link(cutter->plan, cutter->stretch, way);
        else
            cutter->plan->stretches[cutter->stretch].flags |= is_tail ? 0 : STRETCH_MAY_STOP;
        plan_link(cutter->plan, is_open ? way : cutter->stretch, target);
        if (!i && goes_on && !continues_chain(jump))
            end_calls(cutter, is_open ? way : target);
    }
    if (continues_chain(jump))
        return;
    for (size_t i = 0; i < cutter->chain.call_count && !LLVMIsAUnreachableInst(jump); i++) {
        struct fact *call = &cutter->plan->facts[cutter->chain.calls[i]].fact;
        if (call->flags & FACT_VAGUE)
            plan_prove(cutter->plan, cutter->chain.calls[i], 1, cutter->stretch);
        else // what follows has facts of its own
            call->flags |= FACT_OPEN;
    }
    free(cutter->chain.calls);
    cutter->chain = (struct chain){0};
}

static void cut_block(struct cutter *cutter, LLVMBasicBlockRef block) {
    struct study *study = cutter->study;
    bool is_tail = value_map_get(&study->tail, block) != ABSENT;
    bool is_ordinary = value_map_get(&study->ordinary, block) != ABSENT;
    bool is_checked = awaits_checks(study->function->code);
    cutter->stretch = value_map_get(&study->starts, block);
    for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at; at = next) {
        next = LLVMGetNextInstruction(at);
        ptrdiff_t counter = counter_of(study, at);
        if (counter != ABSENT && is_ordinary && (size_t)counter < study->counter_count &&
            !study->counters[counter].increment)
            study->counters[counter] =
                (struct counter){.increment = at, .stretch = cutter->stretch};
        if (is_ordinary)
            add_facts(cutter, at);
        cutter->chain.is_suspending |= strcmp(callee_name(at), "llvm.coro.save") == 0;
        if (starts_with(callee_name(at), "llvm.coro.id") ||
            starts_with(callee_name(at), "llvm.coro.suspend"))
            cutter->is_starting_coroutine = starts_with(callee_name(at), "llvm.coro.id");
        is_tail |= value_map_get(&study->tail, at) != ABSENT;
        if (is_tail || !(is_checked || may_stop(at)) ||
            (LLVMIsAAllocaInst(at) && LLVMIsConstant(LLVMGetOperand(at, 0))))
            continue;
        cutter->plan->stretches[cutter->stretch].flags |= STRETCH_MAY_STOP;
        if (is_call(at) && next && !LLVMIsAUnreachableInst(next) && !cutter->chain.is_suspending) {
            uint32_t after = add_stretch(study, (struct site){.before = next, .way = ABSENT}, 0);
            plan_link(cutter->plan, cutter->stretch, after);
            cutter->stretch = after;
        }
    }
    add_ways_out(cutter, LLVMGetBasicBlockTerminator(block));
}

static bool starts_handler(LLVMBasicBlockRef block) {
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
        if (strcmp(callee_name(at), "__cxa_begin_catch") == 0)
            return true;
    return false;
}

static void find_ordinary_blocks(struct study *study) {
    LLVMBasicBlockRef *found = NULL, entry = LLVMGetEntryBasicBlock(study->function->code);
    size_t count = 0;
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        if (block == entry || starts_handler(block))
            value_map_put(&study->ordinary, *APPEND(found, count) = block, 0);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(found[i]);
        for (unsigned way = 0; way < (LLVMIsAInvokeInst(jump) ? 1 : LLVMGetNumSuccessors(jump));
             way++)
            if (value_map_get(&study->ordinary, LLVMGetSuccessor(jump, way)) == ABSENT)
                value_map_put(&study->ordinary, *APPEND(found, count) = LLVMGetSuccessor(jump, way),
                              0);
    }
    free(found);
}

void stretches_cut(struct study *study, uint32_t entry_stretch) {
    struct cutter cutter = {.study = study, .plan = &study->unit->plan};
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(study->function->code);
    find_ordinary_blocks(study);
    EACH_INSTRUCTION (instruction, study->function->code)
        if (LLVMIsACallInst(instruction) && is_call(instruction))
            tail_find(instruction, &study->tail);
    value_map_put(&study->starts, entry, entry_stretch);
    for (LLVMBasicBlockRef block = LLVMGetNextBasicBlock(entry); block;
         block = LLVMGetNextBasicBlock(block))
        value_map_put(
            &study->starts, block,
            add_stretch(study, (struct site){.before = first_place_for_code(block), .way = ABSENT},
                        value_map_get(&study->tail, block) != ABSENT ? STRETCH_NO_ROOM : 0));
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block))
        cut_block(&cutter, block);
    value_map_free(&cutter.seen);
}

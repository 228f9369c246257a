#include "llvm-pass/runs.h"

#include "format/hash.h"
#include "llvm-pass/flow.h"

enum { INCREMENT_TOTAL = 2, INCREMENT_INDEX = 3, INCREMENT_STEP = 4 }; // its operands

struct cutter {
    struct unit *unit;
    const struct function *function;
    struct runs runs;
    uint32_t *increments; // how many each counter has
    bool is_coroutine;
};

static size_t add_run(struct cutter *cutter, LLVMValueRef first, uint64_t flow) {
    *APPEND(cutter->runs.items, cutter->runs.count) =
        (struct run){.first = first, .flow = flow, .counter = ABSENT, .witness = ABSENT};
    return cutter->runs.count - 1;
}

// Code from a file that is included in the function's body counts as being at the #include.
static source_place include_site(const struct cutter *cutter, const struct source *included,
                                 uint32_t line) {
    const struct mapping *mapping = &cutter->function->mapping;
    for (size_t i = 1; i < mapping->view_count; i++) {
        const struct view *view = &mapping->views[i];
        if (view->site != MAPPING_NONE && line >= view->first_line && line <= view->last_line &&
            strcmp(cutter->unit->mapped_files[view->file]->path, included->path) == 0)
            return mapping_site(mapping, &mapping->regions[view->site])->start;
    }
    return 0;
}

// 0 if it is not in the function's text.
static source_place place_of(const struct cutter *cutter, LLVMValueRef instruction) {
    const struct function *function = cutter->function;
    uint32_t line = LLVMGetDebugLocLine(instruction);
    struct source *presumed =
        line ? sources_find_location(&cutter->unit->sources, instruction) : NULL;
    if (!presumed)
        return 0;
    uint32_t physical = source_physical_line(function->source, presumed, line, function->first_line,
                                             function->last_line);
    return physical ? place_at(physical, LLVMGetDebugLocColumn(instruction))
                    : include_site(cutter, presumed, line);
}

static void add_point(struct cutter *cutter, struct point point) {
    struct runs *runs = &cutter->runs;
    struct point *last = runs->point_count ? &runs->points[runs->point_count - 1] : NULL;
    if (last && last->place == point.place && last->run == point.run)
        last->solid |= point.solid;
    else
        *APPEND(runs->points, runs->point_count) = point;
}

// Whether control may not come back from it.
static bool is_call(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction))
        return false;
    const char *name = callee_name(instruction);
    return !starts_with(name, "llvm.") || starts_with(name, "llvm.mem") || strstr(name, "trap") ||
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

static bool may_stop(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return !is_safe_address(LLVMGetOperand(instruction, 0), false);
    case LLVMStore:
        return !is_safe_address(LLVMGetOperand(instruction, 1), true);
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
        return is_call(instruction) || starts_with(callee_name(instruction), "llvm.coro.");
    }
}

static void add_points(struct cutter *cutter, LLVMValueRef instruction, size_t run, bool ordinary) {
    source_place place = place_of(cutter, instruction);
    if (!place)
        return;
    struct source *source = cutter->function->source;
    bool works =
        is_call(instruction) || LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    bool solid = works && ordinary && source_character(source, place) != '}';
    add_point(cutter, (struct point){place, run, solid});
    // The lines of the arguments come before the call, even those that take no code.
    source_place end = is_call(instruction) ? source_call_end(source, place) : place;
    if (place_line(end) > place_line(place))
        add_point(cutter, (struct point){end, run, false});
}

static void take_increment(struct cutter *cutter, LLVMValueRef call, size_t run) {
    struct runs *runs = &cutter->runs;
    if (base_object(LLVMGetOperand(call, 0)) != cutter->function->name_variable)
        return;
    if (!runs->counter_flows) {
        runs->counter_count = constant_operand(call, INCREMENT_TOTAL);
        runs->counter_flows = allocate_zeros(runs->counter_count, sizeof *runs->counter_flows);
        cutter->increments = allocate_zeros(runs->counter_count, sizeof *cutter->increments);
    }
    uint32_t counter = constant_operand(call, INCREMENT_INDEX);
    uint64_t flow = runs->items[run].flow;
    if (strcmp(callee_name(call), "llvm.instrprof.increment.step") == 0) {
        uint64_t taken = flow ? hash_word(UINT64_MAX, counter) : 0;
        size_t second_arm = add_run(cutter, call, flow - taken);
        runs->items[second_arm].step = LLVMGetOperand(call, INCREMENT_STEP);
        run = add_run(cutter, call, taken);
        flow = taken;
    }
    runs->counter_flows[counter] += flow;
    runs->items[run].counter = (int32_t)counter;
    cutter->increments[counter]++;
}

// A store after these would keep them from being tail calls, which the program relies on.
static bool may_cut_after(LLVMValueRef call, bool suspending) {
    LLVMValueRef next = LLVMGetNextInstruction(call);
    return next && !suspending && !LLVMIsAUnreachableInst(next) && !LLVMIsTailCall(call);
}

static void cut_block(struct cutter *cutter, const struct flow_block *block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block->code);
    while (LLVMIsAPHINode(first) || LLVMIsALandingPadInst(first) || LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    size_t run = add_run(cutter, first, block->flow);
    value_map_put(&cutter->runs.block_runs, block->code, run);
    bool suspending = false;
    for (LLVMValueRef at = first; at; at = LLVMGetNextInstruction(at)) {
        const char *callee = callee_name(at);
        if (starts_with(callee, "llvm.instrprof.increment"))
            take_increment(cutter, at, run);
        else if (!starts_with(callee, "llvm.instrprof.") && !starts_with(callee, "llvm.dbg."))
            add_points(cutter, at, run, block->ordinary);
        cutter->is_coroutine |= starts_with(callee, "llvm.coro.id");
        suspending |= strcmp(callee, "llvm.coro.save") == 0;
        cutter->runs.items[run].returns = LLVMIsAReturnInst(at) && !cutter->is_coroutine;
        cutter->runs.items[run].may_stop |= may_stop(at);
        if (!is_call(at))
            continue;
        cutter->runs.items[run].has_call = true;
        if (LLVMIsAInvokeInst(at)) {
            cutter->runs.items[run].ends_in_call = true;
        } else if (may_cut_after(at, suspending)) {
            cutter->runs.items[run].ends_in_call = true;
            run = add_run(cutter, LLVMGetNextInstruction(at), block->flow);
        }
    }
}

static int compare_points(const void *left, const void *right) {
    const struct point *a = left, *b = right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return (a->run > b->run) - (a->run < b->run);
}

struct runs runs_find(struct unit *unit, const struct function *function) {
    struct cutter cutter = {.unit = unit, .function = function};
    size_t block_count;
    struct flow_block *blocks = flow_invent(function->code, &block_count);
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i].flow)
            cut_block(&cutter, &blocks[i]);
    free(blocks);

    struct runs runs = cutter.runs;
    for (size_t i = 0; i < runs.count; i++)
        if (runs.items[i].counter != ABSENT && cutter.increments[runs.items[i].counter] > 1)
            runs.items[i].counter = ABSENT;
    free(cutter.increments);
    if (runs.point_count)
        qsort(runs.points, runs.point_count, sizeof *runs.points, compare_points);
    return runs;
}

void runs_free(struct runs *runs) {
    free(runs->items);
    free(runs->points);
    free(runs->counter_flows);
    value_map_free(&runs->block_runs);
}

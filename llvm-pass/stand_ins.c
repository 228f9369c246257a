// Which runs imply each other, so that fewer need a witness.
#include "llvm-pass/runs.h"

// Blocks that one question may look at, which keeps huge functions from taking quadratic time.
enum { SEARCH_LIMIT = 256 };

struct search {
    const struct runs *runs;
    struct value_map seen;
};

static LLVMBasicBlockRef block_of(const struct runs *runs, size_t run) {
    return LLVMGetInstructionParent(runs->items[run].first);
}

// ABSENT if control cannot get to the block.
static ptrdiff_t first_run(const struct runs *runs, LLVMBasicBlockRef block) {
    return value_map_get(&runs->block_runs, block);
}

static size_t last_run(const struct runs *runs, LLVMBasicBlockRef block) {
    size_t last = first_run(runs, block);
    for (size_t run = last; run < runs->count && block_of(runs, run) == block; run++)
        if (runs->items[run].flow == runs->items[last].flow && !runs->items[run].step)
            last = run;
    return last;
}

static bool has_trace(const struct run *run) {
    return run->counter != ABSENT || run->witness != ABSENT;
}

// Returns false if the block was seen before.
static bool first_visit(struct search *search, LLVMBasicBlockRef block) {
    if (value_map_get(&search->seen, block) != ABSENT)
        return false;
    value_map_put(&search->seen, block, 0);
    return true;
}

// NULL unless the use is a jump from a block that control can get to.
static LLVMBasicBlockRef predecessor(const struct runs *runs, LLVMUseRef use) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMBasicBlockRef block = LLVMIsATerminatorInst(user) ? LLVMGetInstructionParent(user) : NULL;
    return block && first_run(runs, block) != ABSENT ? block : NULL;
}

static bool all_ways_in_pass(struct search *search, LLVMBasicBlockRef block,
                             LLVMBasicBlockRef gate) {
    if (block == gate || !first_visit(search, block))
        return true;
    if (first_run(search->runs, block) == 0 || search->seen.count > SEARCH_LIMIT)
        return false;
    EACH_USE(use, LLVMBasicBlockAsValue(block)) {
        LLVMBasicBlockRef before = predecessor(search->runs, use);
        if (before && !all_ways_in_pass(search, before, gate))
            return false;
    }
    return true;
}

bool runs_dominates(const struct runs *runs, size_t a, size_t b) {
    if (block_of(runs, a) == block_of(runs, b))
        return a <= b;
    struct search search = {.runs = runs};
    bool dominates = all_ways_in_pass(&search, block_of(runs, b), block_of(runs, a));
    value_map_free(&search.seen);
    return dominates;
}

// Whether control that leaves the block gets to `goal`, with no loop, call or fault on the way.
static bool surely_arrives(struct search *search, LLVMBasicBlockRef block, LLVMBasicBlockRef goal) {
    const struct runs *runs = search->runs;
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(jump, i);
        ptrdiff_t run = first_run(runs, next);
        if (run <= first_run(runs, block))
            return false;
        if (next != goal && first_visit(search, next) &&
            (runs->items[run].may_stop || search->seen.count > SEARCH_LIMIT ||
             !surely_arrives(search, next, goal)))
            return false;
    }
    return LLVMGetNumSuccessors(jump);
}

// An earlier run that is reached if and only if this one is, or ABSENT.
static ptrdiff_t forerunner(const struct runs *runs, size_t run) {
    LLVMBasicBlockRef block = block_of(runs, run);
    if (first_run(runs, block) != (ptrdiff_t)run)
        return ABSENT;
    // The top of a loop continues the statements above it, with no branch between them.
    EACH_USE(use, LLVMBasicBlockAsValue(block)) {
        LLVMBasicBlockRef above = predecessor(runs, use);
        size_t last = above ? last_run(runs, above) : run;
        if (last < run && LLVMGetNumSuccessors(LLVMGetUser(use)) == 1 &&
            !runs->items[last].has_call && runs_dominates(runs, last, run))
            return (ptrdiff_t)last;
    }
    // What follows an if statement in which nothing can go wrong.
    for (size_t distance = 1; distance <= run && distance < SEARCH_LIMIT; distance++) {
        size_t before = run - distance;
        if (runs->items[before].may_stop)
            break;
        if (runs->items[before].flow != runs->items[run].flow)
            continue;
        struct search search = {.runs = runs};
        bool arrives = surely_arrives(&search, block_of(runs, before), block);
        value_map_free(&search.seen);
        return arrives && runs_dominates(runs, before, run) ? (ptrdiff_t)before : ABSENT;
    }
    return ABSENT;
}

static bool has_one_way_in(const struct runs *runs, LLVMBasicBlockRef block) {
    size_t count = 0;
    EACH_USE(use, LLVMBasicBlockAsValue(block))
    count += predecessor(runs, use) != NULL;
    return count == 1;
}

// A test that cannot go wrong was reached if one of its two outcomes was. That saves a store if one
// has a counter.
static bool is_shown_by_outcomes(const struct runs *runs, size_t run) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block_of(runs, run));
    if (runs->items[run].may_stop || runs->items[run].step || LLVMGetNumSuccessors(jump) != 2 ||
        last_run(runs, block_of(runs, run)) != run)
        return false;
    bool counted = false;
    for (unsigned i = 0; i < 2; i++) {
        ptrdiff_t outcome = first_run(runs, LLVMGetSuccessor(jump, i));
        if (outcome <= (ptrdiff_t)run || !has_one_way_in(runs, LLVMGetSuccessor(jump, i)))
            return false;
        counted |= runs->items[outcome].counter != ABSENT;
    }
    return counted;
}

void runs_visit_stand_ins(const struct runs *runs, size_t run,
                          void (*visit)(size_t run, void *context), void *context) {
    for (ptrdiff_t before;
         !has_trace(&runs->items[run]) && (before = forerunner(runs, run)) != ABSENT;)
        run = before;
    enum { LONGEST_CHAIN = 8 }; // of else-ifs, each of which adds a note for the first
    for (int i = 0;
         i < LONGEST_CHAIN && !has_trace(&runs->items[run]) && is_shown_by_outcomes(runs, run);
         i++) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(block_of(runs, run));
        size_t a = first_run(runs, LLVMGetSuccessor(jump, 0)),
               b = first_run(runs, LLVMGetSuccessor(jump, 1));
        bool a_is_counted = runs->items[a].counter != ABSENT;
        visit(a_is_counted ? a : b, context);
        run = a_is_counted ? b : a;
    }
    visit(run, context);
}

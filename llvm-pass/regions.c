// Facts from the regions of the mapping, for what has no instruction of its own: an arm that is
// empty or a constant, a handler, a label, and code that can never be reached.
#include "format/hash.h"
#include "llvm-pass/witness.h"

struct reader {
    struct study *study;
    const struct mapping *mapping;
    struct term_values values; // when each counter that can be incremented has a random count
};

struct counter *counter_in(const struct study *study, mapping_term term) {
    return (term & 3) == TERM_COUNTER && term >> 2 < study->counter_count &&
                   study->counters[term >> 2].increment
               ? &study->counters[term >> 2]
               : NULL;
}

const struct region *find_twin(const struct mapping *mapping, const struct region *region,
                               unsigned kinds, const mapping_term *count) {
    const struct view *view = &mapping->views[region->view];
    const struct region *first = mapping->regions + view->first_region, *at = region;
    while (at > first && at[-1].start == region->start)
        at--;
    for (; at < first + view->region_count && at->start == region->start; at++)
        if (at != region && kinds >> at->kind & 1 && at->end == region->end &&
            (!count || at->count == *count))
            return at;
    return NULL;
}

static void add_start(const struct reader *reader, const struct region *region,
                      const struct counter *counter) {
    struct study *study = reader->study;
    for (;;) {
        const struct view *view = &reader->mapping->views[region->view];
        if (study->frames[region->view] != NO_FRAME) {
            uint32_t fact = add_fact(
                study, (struct fact){.kind = FACT_REACH, FACT_JUMP, study->frames[region->view]},
                position_in(study, region->view, region->start));
            if (counter)
                plan_prove(&study->unit->plan, fact, 0, counter->stretch);
        }
        // What starts a macro also starts its use.
        if (!counter || view->site == MAPPING_NONE ||
            region != &reader->mapping->regions[view->first_region])
            return;
        region = &reader->mapping->regions[view->site];
    }
}

// The step of a `for` comes before its body in the text, and may have the same count.
static bool is_step(const struct reader *reader, const struct region *region) {
    for (const struct region *at = region;;) {
        const struct view *view = &reader->mapping->views[at->view];
        for (const struct region *next = at + 1;
             next < reader->mapping->regions + view->first_region + view->region_count; next++)
            if (next->kind <= REGION_EXPANSION && next->start >= at->end)
                return next->count == region->count &&
                       !find_twin(reader->mapping, next, BRANCH_KINDS, NULL);
        if (view->site == MAPPING_NONE || at != &reader->mapping->regions[view->first_region])
            return false;
        at = &reader->mapping->regions[view->site];
    }
}

// In the order of the expanded text, where the first region with a counter is the one it is for.
static void read_view(const struct reader *reader, uint32_t number) {
    const struct view *view = &reader->mapping->views[number];
    for (size_t i = 0; i < view->region_count; i++) {
        const struct region *region = &reader->mapping->regions[view->first_region + i];
        struct counter *counter = counter_in(reader->study, region->count);
        if (region->kind == REGION_EXPANSION)
            read_view(reader, region->expanded_view);
        if (region->kind != REGION_CODE)
            continue;
        // All that is in an argument lies at the parameter, so twins there tell nothing of it.
        bool is_clear = !find_twin(reader->mapping, region, 1 << REGION_CODE, NULL);
        if (counter && !counter->starts_code && !is_step(reader, region)) {
            counter->starts_code = true;
            bool is_select =
                strcmp(callee_name(counter->increment), "llvm.instrprof.increment.step") == 0;
            if (!is_select &&
                (is_clear || !find_twin(reader->mapping, region, BRANCH_KINDS, &region->count)))
                add_start(reader, region, counter);
        } else if (is_clear && !term_value(&reader->values, region->count)) {
            add_start(reader, region, NULL);
        }
    }
}

// A switch jumps to a block that only counts. Control from above joins in the block after that.
static void add_label(const struct reader *reader, const struct region *branch,
                      const struct counter *counter) {
    struct study *study = reader->study;
    LLVMValueRef jump = LLVMGetNextInstruction(counter->increment);
    bool is_joined = LLVMIsABranchInst(jump) && !LLVMIsConditional(jump);
    const struct view *view = &reader->mapping->views[branch->view];
    for (const struct region *at = branch;
         at >= reader->mapping->regions + view->first_region && at->start == branch->start; at--)
        is_joined &= at->kind != REGION_CODE || at->count != branch->count;
    struct fact label = {.kind = FACT_LABEL, .frame = study->frames[branch->view]};
    struct position position = position_in(study, branch->view, branch->start);
    if (label.frame && find_twin(reader->mapping, branch, 1 << REGION_CODE, NULL) &&
        is_vague_use(study, outermost_use(study, branch))) {
        label = (struct fact){.kind = FACT_LABEL, FACT_VAGUE};
        position = outermost_use(study, branch);
    }
    if (label.frame == NO_FRAME)
        return;
    uint32_t fact = add_fact(study, label, position);
    plan_prove(&study->unit->plan, fact, 0,
               is_joined ? value_map_get(&study->starts, LLVMGetSuccessor(jump, 0))
                         : counter->stretch);
    plan_prove(&study->unit->plan, fact, 1, counter->stretch);
}

static bool follows_switch(const struct counter *counter) {
    EACH_USE (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(counter->increment)))
        if (LLVMIsASwitchInst(LLVMGetUser(use)))
            return true;
    return false;
}

void regions_add_facts(struct study *study) {
    const struct mapping *mapping = &study->function->mapping;
    if (!mapping->view_count)
        return;
    uint64_t *counts = allocate_zeros(study->counter_count, sizeof *counts);
    // clang never increments the first counter of a function that starts with `try`.
    for (size_t i = 0; i < study->counter_count; i++)
        counts[i] = study->counters[i].increment || !i ? hash_word(0, i + 1) >> 8 : 0;
    struct reader reader = {study, mapping,
                            mapping_evaluate(mapping, counts, study->counter_count)};
    read_view(&reader, 0);
    for (const struct region *region = mapping->regions;
         region < mapping->regions + mapping->region_count; region++) {
        struct counter *counter =
            region->kind == REGION_BRANCH ? counter_in(study, region->count) : NULL;
        if (counter && follows_switch(counter))
            counter->label = region;
    }
    // Counters are in the order of the text, and the regions in an argument are not.
    for (size_t i = 0; i < study->counter_count; i++)
        if (study->counters[i].label)
            add_label(&reader, study->counters[i].label, &study->counters[i]);
    free(reader.values.operands);
    free(counts);
}

// Facts for the two ways out of each condition.
//
// A branch region of the mapping gives the place, and one of its two counts is a plain counter. The
// jumps into the block that increments it are the condition's.
//
// What is one condition in a text may be several below it: `if (IS_BLANK(c))` has the two of the
// macro's `||`. So the jumps at one place make a group. Its last jump shows the two ways out, and
// each earlier jump that leads to one of those counts for it too.
#include "format/hash.h"
#include "llvm-pass/witness.h"

// A jump, or a value that clang selects by without one.
struct decision {
    LLVMValueRef jump;
    uint32_t ways[2]; // stretches, in the order of the jump's successors; for a value, true first
    int true_way;     // as the source has it
    const struct region *region;
};

struct group {
    struct fact fact;
    struct position position;
    size_t *members, member_count;
};

struct finder {
    struct study *study;
    struct value_map
        regions; // of each counter that is a way out: twice its region's place, plus 1 for false
    struct decision *decisions;
    struct group *groups;
    struct value_map group_places;
    size_t decision_count, group_count;
};

// Where a way leads. In the middle of a value, that is a block together with what it is given.
struct target {
    LLVMBasicBlockRef block;
    int value; // or ABSENT
};

static ptrdiff_t first_counter(const struct study *study, LLVMBasicBlockRef block) {
    LLVMValueRef first = first_place_for_code(block);
    ptrdiff_t counter = counter_of(study, first);
    return counter != ABSENT && strcmp(callee_name(first), "llvm.instrprof.increment") == 0
               ? counter
               : ABSENT;
}

static const void *counter_key(ptrdiff_t counter) {
    return (const void *)(uintptr_t)(counter + 1);
}

// The last operand of && or || has a block that only counts one of its outcomes.
static struct target find_target(const struct study *study, LLVMValueRef jump, unsigned way) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(jump), block = LLVMGetSuccessor(jump, way);
    for (ptrdiff_t counter; (counter = first_counter(study, block)) > 0 &&
                            (size_t)counter < study->counter_count &&
                            !study->counters[counter].starts_code;) {
        LLVMValueRef next = LLVMGetNextInstruction(first_place_for_code(block));
        if (!LLVMIsABranchInst(next) || LLVMIsConditional(next) ||
            from != LLVMGetInstructionParent(jump))
            break;
        from = block;
        block = LLVMGetSuccessor(next, 0);
    }
    LLVMValueRef phi = LLVMGetFirstInstruction(block);
    for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (LLVMGetIncomingBlock(phi, i) == from &&
            LLVMTypeOf(value) == LLVMTypeOf(LLVMGetCondition(jump)))
            return (struct target){block, LLVMIsAConstantInt(value) ? !LLVMIsNull(value) : !way};
    }
    return (struct target){block, ABSENT};
}

static bool is_same_target(struct target a, struct target b) {
    return a.block == b.block && a.value == b.value;
}

static LLVMValueRef only_user(LLVMValueRef value) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

// C makes an int of a truth value, and compares that with 0 again.
static bool is_negated(LLVMValueRef value) {
    bool negated = false;
    while ((value = only_user(value)) &&
           (LLVMGetInstructionOpcode(value) == LLVMXor || LLVMIsAZExtInst(value) ||
            (LLVMIsAICmpInst(value) && LLVMGetICmpPredicate(value) == LLVMIntNE)))
        negated ^= LLVMGetInstructionOpcode(value) == LLVMXor;
    return negated;
}

// Which way of the group's last jump is its first, and with what flags.
static int find_first_way(const struct study *study, const struct target targets[2],
                          uint32_t *flags) {
    if (targets[0].value != ABSENT && targets[1].value != ABSENT)
        return targets[0].value == is_negated(LLVMGetFirstInstruction(targets[0].block));
    *flags |= FACT_ONWARD;
    return value_map_get(&study->starts, targets[1].block) <
           value_map_get(&study->starts, targets[0].block);
}

static void add_group(const struct finder *finder, struct group *group) {
    struct study *study = finder->study;
    const struct decision *last = &finder->decisions[group->members[group->member_count - 1]];
    struct target targets[2] = {0};
    for (unsigned i = 0; i < 2 && last->jump; i++)
        targets[i] = find_target(study, last->jump, i);
    uint32_t *claims[2] = {NULL, NULL};
    size_t counts[2] = {0, 0};
    bool is_composite = false;
    for (size_t i = 0; i < group->member_count; i++) {
        const struct decision *member = &finder->decisions[group->members[i]];
        for (unsigned way = 0; way < 2; way++) {
            if (member == last || (member->region && member->region == last->region)) {
                unsigned side = way ^ member->true_way ^ last->true_way;
                *APPEND(claims[side], counts[side]) = member->ways[way];
                continue;
            }
            if (!member->jump || !last->jump || is_same_target(targets[0], targets[1]))
                continue;
            struct target target = find_target(study, member->jump, way);
            for (unsigned side = 0; side < 2; side++)
                if (is_same_target(target, targets[side])) {
                    *APPEND(claims[side], counts[side]) = member->ways[way];
                    is_composite = true;
                }
        }
    }
    int first = is_composite ? find_first_way(study, targets, &group->fact.flags) : last->true_way;
    group->fact.flags |= !is_composite && !last->region ? FACT_IS_BARE : 0;
    uint32_t fact = add_fact(study, group->fact, group->position);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < counts[side]; i++)
            plan_prove(&study->unit->plan, fact, side != first, claims[side][i]);
        free(claims[side]);
    }
    free(group->members);
}

static void join_group(struct finder *finder, struct fact fact, struct position position,
                       const void *apart) {
    uint64_t hash =
        hash_word(hash_word(hash_word(fact.frame, (uintptr_t)position.source), position.place),
                  (uintptr_t)apart);
    const void *key = (const void *)(uintptr_t)(hash | 1);
    if (fact.frame == NO_FRAME || !position.source)
        return;
    ptrdiff_t known = value_map_get(&finder->group_places, key);
    if (!finder->groups || known == ABSENT) {
        known = (ptrdiff_t)finder->group_count;
        value_map_put(&finder->group_places, key, known);
        *APPEND(finder->groups, finder->group_count) = (struct group){fact, position, NULL, 0};
    }
    struct group *group = &finder->groups[known];
    *APPEND(group->members, group->member_count) = finder->decision_count - 1;
}

// A jump has the location of its statement or operator. What it tests has one in the condition.
static struct position find_condition(struct unit *unit, LLVMValueRef user, LLVMValueRef value,
                                      struct decision *decision) {
    bool is_bare = false;
    struct position position = position_of(unit, user);
    for (; LLVMIsAInstruction(value) && !LLVMIsAPHINode(value); value = LLVMGetOperand(value, 0)) {
        position = LLVMGetDebugLocLine(value) ? position_of(unit, value) : position;
        is_bare |= LLVMIsACmpInst(value) && !LLVMIsAZExtInst(LLVMGetOperand(value, 0));
        decision->true_way ^=
            !decision->region && !is_bare && LLVMGetInstructionOpcode(value) == LLVMXor;
        if (!LLVMIsACmpInst(value) && !LLVMIsACastInst(value) &&
            LLVMGetInstructionOpcode(value) != LLVMXor)
            break;
    }
    return position;
}

// The code that it leads to lies at the same token only if that is a macro's parameter.
static bool is_in_argument(const struct mapping *mapping, const struct region *region) {
    return find_twin(mapping, region, 1 << REGION_CODE, &region->count) ||
           find_twin(mapping, region, 1 << REGION_CODE, &region->false_count) ||
           find_twin(mapping, region, BRANCH_KINDS, NULL);
}

// The end of a region tells `a ? b : c` from the `a` that it starts with.
static void add_decision(struct finder *finder, struct decision decision, LLVMValueRef user,
                         LLVMValueRef value) {
    struct study *study = finder->study;
    const struct mapping *mapping = &study->function->mapping;
    const struct region *region = decision.region;
    struct position position = find_condition(study->unit, user, value, &decision);
    *APPEND(finder->decisions, finder->decision_count) = decision;
    struct position use = region ? outermost_use(study, region) : position;
    if (use.source && (!region || is_in_argument(mapping, region)) && is_vague_use(study, use))
        join_group(finder, (struct fact){.kind = FACT_BRANCH, FACT_VAGUE}, use,
                   region ? (const void *)region : (const void *)(uintptr_t)decision.ways[0]);
    if (position.source && source_claims_to_be(study->function->source, position.source))
        region = NULL; // the mapping does not follow #line
    if (!region)
        join_group(finder, (struct fact){.kind = FACT_BRANCH}, position, NULL);
    while (region) {
        const struct view *view = &mapping->views[region->view];
        join_group(finder, (struct fact){.kind = FACT_BRANCH, .frame = study->frames[region->view]},
                   position_in(study, region->view, region->end - (region->end > region->start)),
                   NULL);
        region = view->site == MAPPING_NONE ? NULL : &mapping->regions[view->site];
    }
}

static void take_region(const struct finder *finder, struct decision *decision, ptrdiff_t counter,
                        int way) {
    ptrdiff_t found = counter <= 0 ? ABSENT : value_map_get(&finder->regions, counter_key(counter));
    const struct region *region =
        found == ABSENT ? NULL : &finder->study->function->mapping.regions[found / 2];
    // One way of an operand may lead straight to code that an earlier operand's counter is for.
    if (region && (!decision->region || !finder->study->counters[counter].starts_code)) {
        decision->region = region;
        decision->true_way = way ^ (int)(found % 2);
    }
}

// The value of && or || that only the jumps before it decide.
static bool is_decided(LLVMValueRef value) {
    while (LLVMIsAInstruction(value) &&
           (LLVMGetInstructionOpcode(value) == LLVMXor || LLVMIsAZExtInst(value) ||
            (LLVMIsAICmpInst(value) && LLVMIsAZExtInst(LLVMGetOperand(value, 0)) &&
             LLVMIsNull(LLVMGetOperand(value, 1)))))
        value = LLVMGetOperand(value, 0);
    return LLVMIsConstant(value) ||
           (LLVMIsAPHINode(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 1 &&
            !LLVMGetDebugLocLine(value));
}

// A condition that makes a temporary has a region of its own around those of its && and ||.
static bool ends_with_operand(const struct finder *finder, const struct region *region) {
    const struct region *operand =
        finder->decision_count ? finder->decisions[finder->decision_count - 1].region : NULL;
    return operand && operand->view == region->view && operand->end == region->end &&
           operand->start > region->start;
}

static void read_jump(struct finder *finder, LLVMValueRef jump) {
    struct study *study = finder->study;
    uint32_t first = value_map_get(&study->ways, jump);
    struct decision decision = {.jump = jump, .ways = {first, first + 1}};
    // Where there are counters, a jump that leads to none is the compiler's own.
    bool is_written = study->function->holds_initializers;
    for (int way = 0; way < 2; way++) {
        ptrdiff_t counter = first_counter(study, LLVMGetSuccessor(jump, way));
        is_written |= counter != ABSENT;
        take_region(finder, &decision, counter, way);
    }
    LLVMValueRef value = LLVMGetCondition(jump);
    if (strcmp(callee_name(value), "llvm.is.constant") == 0)
        return;
    if (is_decided(value) ? decision.region && !ends_with_operand(finder, decision.region)
                          : decision.region || is_written)
        add_decision(finder, decision, jump, value);
}

// `user` is where the value is known.
static void read_value(struct finder *finder, LLVMValueRef user, LLVMValueRef value,
                       ptrdiff_t counter) {
    struct decision decision = {0};
    take_region(finder, &decision, counter, 0);
    if (!decision.region && is_decided(value))
        return;
    decision.ways[0] =
        add_stretch(finder->study, (struct site){.before = user, .way = ABSENT, .if_true = value},
                    STRETCH_ENTRY);
    decision.ways[1] =
        add_stretch(finder->study, (struct site){.before = user, .way = ABSENT, .if_false = value},
                    STRETCH_ENTRY);
    add_decision(finder, decision, user, value);
}

static void read_instruction(struct finder *finder, LLVMValueRef at) {
    enum { STEP = 4 };
    bool has_counters = !finder->study->function->holds_initializers;
    if (LLVMIsABranchInst(at) && LLVMIsConditional(at)) {
        read_jump(finder, at);
    } else if (strcmp(callee_name(at), "llvm.instrprof.increment.step") == 0) {
        if (LLVMIsAZExtInst(LLVMGetOperand(at, STEP)))
            read_value(finder, at, LLVMGetOperand(LLVMGetOperand(at, STEP), 0),
                       counter_of(finder->study, at));
    } else if (!has_counters && LLVMIsASelectInst(at) &&
               LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(at, 0))) == LLVMIntegerTypeKind) {
        read_value(finder, at, LLVMGetOperand(at, 0), ABSENT);
    }
}

static int compare_groups(const void *left, const void *right) {
    const struct group *a = left, *b = right;
    size_t x = a->members[a->member_count - 1], y = b->members[b->member_count - 1];
    return x != y ? (x > y) - (x < y)
           : a->fact.frame != b->fact.frame
               ? (a->fact.frame > b->fact.frame) - (a->fact.frame < b->fact.frame)
               : (a->fact.flags > b->fact.flags) - (a->fact.flags < b->fact.flags);
}

void branches_add_facts(struct study *study) {
    const struct mapping *mapping = &study->function->mapping;
    struct finder finder = {.study = study};
    for (size_t i = 0; i < mapping->region_count; i++) {
        const struct region *region = &mapping->regions[i];
        bool is_false = !counter_in(study, region->count);
        const struct counter *counter =
            counter_in(study, is_false ? region->false_count : region->count);
        // Since clang 20, a constant condition has the count of the code around it on one side.
        if (BRANCH_KINDS >> region->kind & 1 && counter && region->count && region->false_count)
            value_map_put(&finder.regions, counter_key(counter - study->counters),
                          2 * i + is_false);
    }
    EACH_INSTRUCTION (instruction, study->function->code)
        if (value_map_get(&study->ordinary, LLVMGetInstructionParent(instruction)) != ABSENT)
            read_instruction(&finder, instruction);
    if (finder.group_count)
        qsort(finder.groups, finder.group_count, sizeof *finder.groups, compare_groups);
    for (size_t i = 0; i < finder.group_count; i++)
        add_group(&finder, &finder.groups[i]);
    free(finder.decisions);
    free(finder.groups);
    value_map_free(&finder.regions);
    value_map_free(&finder.group_places);
}

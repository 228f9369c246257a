// Has the facts of each selected function found, and sets the witnesses that prove them.
#include "llvm-pass/witness.h"

#include "format/descriptor.h"

// The function that clang made this one out of, as for an OpenMP region; or else itself.
static size_t find_whole(const struct unit *unit, size_t number) {
    const struct function *part = &unit->functions[number];
    if (!strstr(part->name, "omp_outlined") && !strstr(part->name, "_block_invoke"))
        return number;
    for (size_t i = number; i-- > 0;) {
        const struct function *whole = &unit->functions[i];
        if (whole->code && is_selected(whole) && whole->source == part->source &&
            whole->first_line <= part->first_line && whole->last_line >= part->last_line)
            return find_whole(unit, i);
    }
    return number;
}

static void study_function(struct unit *unit, size_t number, struct sites *sites) {
    enum { COUNTER_COUNT = 2 };
    struct function *function = &unit->functions[number];
    struct study study = {unit, function, position_of(unit, function->code).source, sites,
                          .number = find_whole(unit, number)};
    EACH_INSTRUCTION (instruction, function->code)
        if (!study.counter_count && counter_of(&study, instruction) != ABSENT)
            study.counter_count = constant_operand(instruction, COUNTER_COUNT);
    study.counters = allocate_zeros(study.counter_count, sizeof *study.counters);
    struct site entry = {.before = first_place_for_code(LLVMGetEntryBasicBlock(function->code)),
                         .way = ABSENT};
    uint32_t entry_stretch = add_stretch(&study, entry, STRETCH_ENTRY);
    places_begin(&study, entry_stretch, study.number != number);
    stretches_cut(&study, entry_stretch);
    regions_add_facts(&study);
    branches_add_facts(&study);
    tail_clear_counters(&study);
    free(study.frames);
    free(study.counters);
    struct value_map *maps[] = {&study.vague_uses, &study.starts,   &study.ways,
                                &study.tail,       &study.ordinary, &study.named_macros};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++)
        value_map_free(maps[i]);
}

// A way into a block with other ways in gets a block of its own, unless a phi names where it is
// from.
static struct site settle_way(struct site site) {
    LLVMValueRef jump = site.before;
    if (site.way == ABSENT || (LLVMIsABranchInst(jump) && !LLVMIsConditional(jump)))
        return site;
    LLVMBasicBlockRef target = LLVMGetSuccessor(jump, site.way);
    if (!LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(target)))) {
        site.before = first_place_for_code(target);
    } else if (LLVMIsAPHINode(LLVMGetFirstInstruction(target))) {
        *(site.way ? &site.if_false : &site.if_true) = LLVMGetCondition(jump);
    } else {
        site.before = split_way(jump, site.way);
    }
    return site;
}

// One that depends on a value otherwise sets the byte after the last, which nothing reads.
static void set_witness(const struct unit *unit, LLVMBuilderRef builder, struct site site,
                        uint32_t witness) {
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(unit->module));
    LLVMValueRef address = byte_address(unit->witnesses, witness),
                 spare = byte_address(unit->witnesses, unit->witness_count);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    site = settle_way(site);
    LLVMPositionBuilderBefore(builder, site.before);
    if (site.if_true)
        address = LLVMBuildSelect(builder, site.if_true, address, spare, "");
    else if (site.if_false)
        address = LLVMBuildSelect(builder, site.if_false, spare, address, "");
    LLVMValueRef store = LLVMBuildStore(builder, LLVMConstInt(byte, 1, false), address);
    LLVMSetVolatile(store, true);
    hide_from_sanitizers(store);
}

char *witness_insert(struct unit *unit) {
    struct sites sites = {0};
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct function *function = &unit->functions[i];
        if (!is_selected(function) || !function->code || has_attribute(function->code, "naked"))
            continue;
        if (!LLVMGetNamedMetadataNumOperands(unit->module, "llvm.dbg.cu"))
            return select_format(
                "mode=hit needs line numbers: add -g, or -Rpass=profctl-locations, "
                "which changes nothing else");
        // Its functions have no mapping, but nor have those that one of its macros makes elsewhere.
        if (function->mapping.view_count || !is_system_header(function->source))
            study_function(unit, i, &sites);
    }
    plan_solve(&unit->plan);
    unit->witness_count = unit->plan.witness_count;
    if (unit->witness_count) {
        // Whole counters, as the profile formats expect of that section.
        unit->witnesses = add_byte_array(unit->module, "__profctl_witnesses",
                                         (unit->witness_count + 8) & ~7U, LLVM_COUNTER_SECTION, 8);
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(unit->module));
        for (const struct site *site = sites.items; site < sites.items + sites.count; site++)
            if (unit->plan.stretches[site->stretch].witness != NO_WITNESS)
                set_witness(unit, builder, *site, unit->plan.stretches[site->stretch].witness);
        LLVMDisposeBuilder(builder);
    }
    for (size_t i = 0; i < sites.moved_count; i++)
        LLVMInstructionEraseFromParent(sites.moved[i]);
    free(sites.moved);
    free(sites.items);
    return NULL;
}

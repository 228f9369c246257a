// Has the facts of each selected function found, and sets the witnesses that prove them.
#include "llvm-pass/witness.h"

#include "format/descriptor.h"
#include "llvm-pass/markers.h"
#include "llvm-pass/shim.h"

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

// The instruction before which the witness goes. That may need a block of its own.
static LLVMValueRef settle_site(LLVMBuilderRef builder, struct site site) {
    LLVMValueRef jump = site.before;
    LLVMPositionBuilderBefore(builder, site.before);
    if (site.if_true || site.if_false)
        return shim_add_if(site.if_true ? site.if_true : LLVMBuildNot(builder, site.if_false, ""),
                           site.before, false);
    if (site.way == ABSENT || (LLVMIsABranchInst(jump) && !LLVMIsConditional(jump)))
        return site.before;
    LLVMBasicBlockRef target = LLVMGetSuccessor(jump, site.way);
    if (!LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(target))))
        return first_place_for_code(target);
    LLVMValueRef onward = split_way(jump, site.way);
    shim_move_way_in(target, LLVMGetInstructionParent(jump), LLVMGetInstructionParent(onward));
    return onward;
}

// A microcontroller has no cache lines to share, and few bytes to spare for guards.
static void set_witness(const struct unit *unit, LLVMBuilderRef builder, struct site site,
                        uint32_t witness) {
    LLVMValueRef address = byte_address(unit->witnesses, witness);
    LLVMPositionBuilderBefore(builder, settle_site(builder, site));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    if (unit->settings->is_firmware)
        build_witness_store(builder, address, NULL);
    else
        build_marker(builder, address, witness);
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
                                         (unit->witness_count + 7) & ~7U, LLVM_COUNTER_SECTION, 8);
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

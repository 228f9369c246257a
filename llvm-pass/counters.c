// Works on the counters once LLVM has made them. LLVM updates one as
//
//     %n = load @__profc_f        %m = add %n, 1        store %m, @__profc_f
//
// Two threads can lose a count there, and an optimiser may keep it in a register, where a kill
// loses it. So each update is made to reach memory at once, and atomic where counts must be exact.
#include "format/firmware.h"
#include "llvm-pass/unit.h"

#include <inttypes.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Target.h>

#define COUNTERS_PREFIX "__profc_"
#define BITMAP_PREFIX "__profbm_"
#define BITMAP_SECTION "__llvm_prf_bits"
#define DATA_SECTION "__llvm_prf_data"

char *counters_name_for(LLVMValueRef name_variable) {
    return select_format(COUNTERS_PREFIX "%s", value_name(name_variable) + strlen(NAME_PREFIX));
}

// If the witnesses come first, LLVM writes section directives for the counters that its own
// assembler rejects.
static void put_witnesses_last(struct unit *unit) {
    LLVMValueRef old = unit->witnesses;
    unit->witnesses =
        add_byte_array(unit->module, value_name(old),
                       LLVMGetArrayLength(LLVMGlobalGetValueType(old)), LLVM_COUNTER_SECTION, 8);
    LLVMReplaceAllUsesWith(old, unit->witnesses);
    LLVMDeleteGlobal(old);
}

static uint32_t length_of(LLVMValueRef array) {
    return array ? LLVMGetArrayLength(LLVMGlobalGetValueType(array)) : 0;
}

static void measure_arrays(const struct unit *unit, struct function *function) {
    char *name =
        select_format(BITMAP_PREFIX "%s", value_name(function->counters) + strlen(COUNTERS_PREFIX));
    function->bitmap = LLVMGetNamedGlobal(unit->module, name);
    function->bitmap_size = length_of(function->bitmap);
    function->counter_count = length_of(function->counters);
    free(name);
}

void counters_find(struct unit *unit) {
    if (unit->witnesses)
        put_witnesses_last(unit);
    for (size_t i = 0; i < unit->function_count; i++) {
        struct function *function = &unit->functions[i];
        if (!function->counters_name)
            continue;
        // IR instrumentation keeps differing copies of an inline function apart by their hash.
        char *with_hash = select_format("%s.%" PRIu64, function->counters_name, function->hash);
        function->counters = LLVMGetNamedGlobal(unit->module, with_hash);
        if (!function->counters)
            function->counters = LLVMGetNamedGlobal(unit->module, function->counters_name);
        if (function->counters)
            measure_arrays(unit, function);
        unit->counted_functions += function->counters != NULL;
        free(with_hash);
    }
}

static bool is_used_once(LLVMValueRef value) {
    return !LLVMGetNextUse(LLVMGetFirstUse(value));
}

static void harden_update(LLVMBuilderRef builder, LLVMValueRef store, bool exact) {
    LLVMValueRef result = LLVMGetOperand(store, 0), address = LLVMGetOperand(store, 1);
    LLVMValueRef load = LLVMIsABinaryOperator(result) ? LLVMGetOperand(result, 0) : NULL;
    LLVMSetVolatile(store, true);
    hide_from_sanitizers(store);
    if (!load || !LLVMIsALoadInst(load) || LLVMGetOperand(load, 0) != address)
        return;
    hide_from_sanitizers(load);
    if (!exact || !is_used_once(load) || !is_used_once(result)) {
        LLVMSetVolatile(load, true);
        return;
    }
    LLVMPositionBuilderBefore(builder, store);
    LLVMAtomicRMWBinOp operation =
        LLVMGetInstructionOpcode(result) == LLVMOr ? LLVMAtomicRMWBinOpOr : LLVMAtomicRMWBinOpAdd;
    hide_from_sanitizers(LLVMBuildAtomicRMW(builder, operation, address, LLVMGetOperand(result, 1),
                                            LLVMAtomicOrderingMonotonic, false));
    LLVMInstructionEraseFromParent(store);
    LLVMInstructionEraseFromParent(result);
    LLVMInstructionEraseFromParent(load);
}

// Elsewhere a 64-bit atomic may be a call of libatomic, which the program does not link.
static bool has_wide_atomics(LLVMModuleRef module) {
    const char *triple = LLVMGetTarget(module);
    return (LLVMPointerSize(LLVMGetModuleDataLayout(module)) == 8 && !starts_with(triple, "bpf")) ||
           (strstr(triple, "linux") &&
            (starts_with(triple, "i686") || starts_with(triple, "i386") ||
             starts_with(triple, "x86_64") || starts_with(triple, "armv7")));
}

void counters_harden(struct unit *unit, bool exact) {
    exact &= has_wide_atomics(unit->module);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(unit->module));
    EACH_FUNCTION (function, unit->module) {
        EACH_INSTRUCTION (instruction, function) {
            if (!LLVMIsAStoreInst(instruction))
                continue;
            LLVMValueRef object = base_object(LLVMGetOperand(instruction, 1));
            if (is_in_section(object, LLVM_COUNTER_SECTION) ||
                is_in_section(object, BITMAP_SECTION))
                harden_update(builder, instruction, exact);
        }
    }
    LLVMDisposeBuilder(builder);
}

static unsigned largest_page(LLVMModuleRef module) {
    static const char *const large[] = {"aarch64", "arm64", "powerpc64", "loongarch", "mips"};
    for (size_t i = 0; i < sizeof large / sizeof *large; i++)
        if (starts_with(LLVMGetTarget(module), large[i]))
            return 1 << 16;
    return 1 << 12;
}

void counters_pad(struct unit *unit) {
    LLVMValueRef end = add_byte_array(unit->module, "__profctl_counters_end", 0,
                                      LLVM_COUNTER_SECTION, largest_page(unit->module));
    edit_global_list(unit->module, "llvm.used", end, NULL);
}

static uint64_t round_up(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

// Each unit gets its own counters for a shared function, so it needs its own data record too.
static void unshare_profile_data(LLVMModuleRef module) {
    EACH_GLOBAL (global, module) {
        if (!is_in_section(global, DATA_SECTION) && !is_in_section(global, BITMAP_SECTION) &&
            !is_in_section(global, "__llvm_prf_vals"))
            continue;
        LLVMSetComdat(global, NULL);
        LLVMSetVisibility(global, LLVMDefaultVisibility);
        LLVMSetLinkage(global, LLVMPrivateLinkage);
        if (is_in_section(global, DATA_SECTION))
            edit_global_list(module, "llvm.used", global, NULL);
    }
}

static LLVMValueRef moved_address(const struct unit *unit, const struct value_map *offsets,
                                  LLVMValueRef array) {
    return array ? byte_address(unit->live, value_map_get(offsets, array)) : NULL;
}

void counters_move(struct unit *unit) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    struct value_map offsets = {0};
    struct buffer contents = {0};
    bool is_firmware = unit->settings->is_firmware;
    if (is_firmware)
        buffer_add(&contents, (char[FIRMWARE_GUARD_SIZE]){0}, FIRMWARE_GUARD_SIZE);
    EACH_GLOBAL (global, unit->module) {
        if (!is_in_section(global, LLVM_COUNTER_SECTION) &&
            !(is_firmware && is_in_section(global, BITMAP_SECTION)))
            continue;
        value_map_put(&offsets, global, contents.size);
        // Single-byte counters do not start as zeros.
        struct span initial = constant_bytes(LLVMGetInitializer(global));
        uint64_t size = round_up(LLVMABISizeOfType(layout, LLVMGlobalGetValueType(global)), 8);
        for (uint64_t i = 0; i < size; i++)
            buffer_add_byte(&contents, i < initial.size ? initial.data[i] : 0);
    }
    if (!offsets.count) {
        buffer_free(&contents);
        return;
    }
    unsigned alignment = unit->settings->hook == HOOK_NEVER ? 8 : largest_page(unit->module);
    while (contents.size % alignment)
        buffer_add_byte(&contents, 0);
    unit->live_size = contents.size;
    unit->live = add_byte_array(unit->module, "__profctl_counters", contents.size,
                                unit->settings->section ? unit->settings->section : "", alignment);
    LLVMSetInitializer(unit->live, LLVMConstStringInContext(LLVMGetModuleContext(unit->module),
                                                            contents.data, contents.size, true));
    buffer_free(&contents);

    unit->witnesses = moved_address(unit, &offsets, unit->witnesses);
    for (size_t i = 0; i < unit->function_count; i++) {
        struct function *function = &unit->functions[i];
        function->counters = moved_address(unit, &offsets, function->counters);
        if (is_firmware)
            function->bitmap = moved_address(unit, &offsets, function->bitmap);
    }
    edit_global_list(unit->module, "llvm.compiler.used", NULL, &offsets);
    edit_global_list(unit->module, "llvm.used", NULL, &offsets);
    // What the linker is told to keep gets a section of its own name, which a script may not know.
    edit_global_list(unit->module, is_firmware ? "llvm.compiler.used" : "llvm.used", unit->live,
                     NULL);
    unshare_profile_data(unit->module);
    for (size_t i = 0; i < offsets.capacity; i++) {
        LLVMValueRef array = (LLVMValueRef)offsets.entries[i].key;
        if (!array)
            continue;
        LLVMValueRef address = moved_address(unit, &offsets, array);
        LLVMReplaceAllUsesWith(array, LLVMConstPointerCast(address, LLVMTypeOf(array)));
        LLVMDeleteGlobal(array);
    }
    value_map_free(&offsets);
}

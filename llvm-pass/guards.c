#include "llvm-pass/guards.h"

#include "format/descriptor.h"
#include "llvm-pass/markers.h"
#include "llvm-pass/shim.h"
#include "llvm-pass/sources.h"
#include "llvm-pass/witness.h"
#include "witness/loops.h"
#include "witness/threads.h"

static struct seals seals; // of the unit that is being compiled
static bool does_without_guards;

static void take_option(const char *option, void *has_threads) {
    *(bool *)has_threads |= option_asks_for_threads(option);
}

void guards_choose(LLVMModuleRef module, bool may_do_without) {
    bool has_threads = false;
    if (may_do_without)
        each_compiler_argument(take_option, &has_threads);
    size_t size;
    EACH_FUNCTION (function, module)
        has_threads |= LLVMIsDeclaration(function) &&
                       function_serves_threads(LLVMGetValueName2(function, &size));
    does_without_guards = may_do_without && !has_threads;
}

bool guards_is_marker(LLVMValueRef instruction) {
    return is_marker(instruction);
}

static bool has_markers(LLVMValueRef function) {
    EACH_INSTRUCTION (instruction, function)
        if (is_marker(instruction))
            return true;
    return false;
}

bool guards_may_move(LLVMValueRef function) {
    return has_markers(function) && !awaits_checks(function);
}

struct seal guards_seal_for(const LLVMValueRef *markers, size_t count) {
    uint32_t witnesses[MOST_AWAITED_WITNESSES];
    for (size_t i = 0; i < count; i++)
        witnesses[i] = marker_witness(markers[i]);
    return seal_for(&seals, witnesses, count);
}

bool guards_is_counter_access(LLVMValueRef instruction) {
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
           is_in_section(
               base_object(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0)),
               LLVM_COUNTER_SECTION);
}

// Optimised code has many more intrinsics than those that may_stop knows.
bool guards_is_stop(LLVMValueRef instruction) {
    const char *callee = callee_name(instruction);
    if (starts_with(callee, "llvm.lifetime.") || starts_with(callee, "llvm.dbg.") ||
        guards_is_counter_access(instruction))
        return false;
    return may_stop(instruction) || shim_is_call_with_effects(instruction);
}

static struct guards describe_function(LLVMValueRef function) {
    struct guards guards = {0};
    struct value_map numbers = {0};
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block)) {
        value_map_put(&numbers, block, guards.block_count);
        guards_begin_block(&guards);
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
            if (is_marker(at))
                guards_add_witness(&guards, marker_witness(at), at);
            else if (guards_is_stop(at))
                guards_add_stop(&guards);
    }
    for (LLVMBasicBlockRef block = entry; block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
        for (unsigned way = 0; way < LLVMGetNumSuccessors(jump); way++)
            guards_link(&guards, value_map_get(&numbers, block),
                        value_map_get(&numbers, LLVMGetSuccessor(jump, way)));
    }
    value_map_free(&numbers);
    return guards;
}

static void build_x86_guard(LLVMBuilderRef builder, const struct guard *guard, bool is_near) {
    struct text_stream text, constraints;
    struct guard_write writes[LARGEST_GROUP + 1];
    LLVMValueRef addresses[LARGEST_GROUP];
    text_stream_open(&constraints);
    for (uint32_t i = 0; i < guard->count; i++) {
        addresses[i] = marker_address(guard->sites[i]);
        fputs("=*m,", constraints.out);
    }
    fputs("~{flags}", constraints.out);
    fprintf(text_stream_open(&text), "%s\t$$%u, $%u\n\t%s", guard->seal.bit ? "testb" : "cmpb",
            guard->seal.bit, guard->seal.holder,
            is_near ? NEAR_GUARD_OPENING("${:uid}") : FAR_GUARD_OPENING("${:uid}"));
    for (size_t i = 0, count = guard_writes(guard, writes); i < count; i++)
        fprintf(text.out, "orb\t$$%u, $%u\n\t", writes[i].bits, writes[i].member);
    fputs(is_near ? NEAR_GUARD_CLOSING("${:uid}") : FAR_GUARD_CLOSING("${:uid}"), text.out);
    build_assembly(builder, text_stream_close(&text), text_stream_close(&constraints), addresses,
                   guard->count);
    free(text.text);
    free(constraints.text);
}

static LLVMValueRef build_read(LLVMBuilderRef builder, LLVMValueRef marker, LLVMOpcode operation,
                               unsigned bits) {
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(marker)));
    LLVMValueRef value = LLVMBuildLoad2(builder, byte, marker_address(marker), "");
    LLVMSetVolatile(value, true);
    hide_from_sanitizers(value);
    return bits ? LLVMBuildBinOp(builder, operation, value, LLVMConstInt(byte, bits, false), "")
                : value;
}

static LLVMBuilderRef new_builder_before(LLVMValueRef instruction) {
    LLVMBuilderRef builder =
        LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)));
    LLVMPositionBuilderBefore(builder, instruction);
    return builder;
}

LLVMValueRef guards_test(LLVMValueRef before, const LLVMValueRef *markers, size_t count,
                         unsigned bit) {
    LLVMBuilderRef builder = new_builder_before(before);
    LLVMValueRef all = build_read(builder, markers[0], LLVMAnd, bit);
    for (size_t i = 1; i < count; i++)
        all = LLVMBuildAnd(builder, all, build_read(builder, markers[i], LLVMAnd, 0), "");
    all = LLVMBuildIsNotNull(builder, all, "");
    LLVMDisposeBuilder(builder);
    return all;
}

void guards_add_bits(LLVMValueRef before, LLVMValueRef marker, unsigned bits) {
    LLVMBuilderRef builder = new_builder_before(before);
    build_witness_store(builder, marker_address(marker), build_read(builder, marker, LLVMOr, bits));
    LLVMDisposeBuilder(builder);
}

static void build_branching_guard(LLVMBuilderRef builder, const struct guard *guard) {
    struct guard_write writes[LARGEST_GROUP + 1];
    LLVMValueRef value =
        build_read(builder, guard->sites[guard->seal.holder], LLVMAnd, guard->seal.bit);
    LLVMPositionBuilderBefore(builder,
                              shim_add_if(LLVMBuildIsNull(builder, value, ""), guard->place, true));
    for (size_t i = 0, count = guard_writes(guard, writes); i < count; i++) {
        LLVMValueRef marker = guard->sites[writes[i].member];
        value = guard->seal.bit ? build_read(builder, marker, LLVMOr, writes[i].bits) : NULL;
        build_witness_store(builder, marker_address(marker), value);
    }
}

// What ends in a call such as abort or longjmp is too rare, or too slow, to be worth a guard.
static bool is_in_dead_end(LLVMValueRef marker) {
    return LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(marker)));
}

static void build_guard(LLVMBuilderRef builder, const struct guard *guard, LLVMValueRef function,
                        bool is_x86) {
    LLVMPositionBuilderBefore(builder, guard->place);
    if (does_without_guards || is_in_dead_end(guard->place))
        for (uint32_t i = 0; i < guard->count; i++)
            build_witness_store(builder, marker_address(guard->sites[i]), NULL);
    else if (is_x86 && !has_attribute(function, "optnone")) // where assembly is slow to compile
        build_x86_guard(builder, guard, has_attribute(function, "optsize"));
    else
        build_branching_guard(builder, guard);
}

bool guards_replace_markers(LLVMModuleRef module) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    // With -masm=intel, an external assembler would misread ours.
    bool is_x86 =
        starts_with(LLVMGetTarget(module), "x86_64") && !shim_is_option_given("x86-asm-syntax");
    bool is_changed = false;
    EACH_FUNCTION (function, module) {
        if (!has_markers(function))
            continue;
        struct guards guards = describe_function(function);
        if (!awaits_checks(function) && !does_without_guards)
            guards_merge(&guards, &seals);
        for (size_t i = guards.count; i-- > 0;)
            if (guards.items[i].count)
                build_guard(builder, &guards.items[i], function, is_x86);
        for (size_t i = 0; i < guards.count; i++)
            LLVMInstructionEraseFromParent(guards.items[i].place);
        is_changed = true;
        guards_free(&guards);
    }
    seals_free(&seals);
    LLVMDisposeBuilder(builder);
    return is_changed;
}

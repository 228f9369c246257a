#include "llvm-pass/filter_checks.h"

// A table's names are parsed on first use.
struct served {
    const char *name;
    const char *sanitizer_names;
    sanitizer_set sanitizers;
};

static sanitizer_set sanitizers_of(struct served *entry) {
    if (!entry->sanitizers)
        entry->sanitizers = sanitizers_named(entry->sanitizer_names);
    return entry->sanitizers;
}

#define OVERFLOWS "signed-integer-overflow,unsigned-integer-overflow"
#define ANY_CHECK "undefined,integer,implicit-conversion,nullability,float-divide-by-zero,objc-cast"

// By the start of their names, after __ubsan_handle_. The last one stands for traps too.
static struct served handlers[] = {
    {"add_overflow", OVERFLOWS, 0},
    {"alignment_assumption", "alignment", 0},
    {"builtin_unreachable", "unreachable", 0},
    {"divrem_overflow", "integer-divide-by-zero,float-divide-by-zero,signed-integer-overflow", 0},
    {"dynamic_type_cache_miss", "vptr", 0},
    {"float_cast_overflow", "float-cast-overflow", 0},
    {"function_type_mismatch", "function", 0},
    {"implicit_conversion", "implicit-conversion", 0},
    {"invalid_builtin", "builtin", 0},
    {"load_invalid_value", "bool,enum", 0},
    {"missing_return", "return", 0},
    {"mul_overflow", OVERFLOWS, 0},
    {"negate_overflow", OVERFLOWS, 0},
    {"nonnull_arg", "nonnull-attribute", 0},
    {"nonnull_return", "returns-nonnull-attribute", 0},
    {"nullability_arg", "nullability-arg", 0},
    {"nullability_return", "nullability-return", 0},
    {"out_of_bounds", "array-bounds", 0},
    {"pointer_overflow", "pointer-overflow", 0},
    {"shift_out_of_bounds", "shift,unsigned-shift-base", 0},
    {"sub_overflow", OVERFLOWS, 0},
    {"type_mismatch", "null,alignment,object-size,nullability-assign", 0},
    {"vla_bound_not_positive", "vla-bound", 0},
    {"", ANY_CHECK, 0},
};

// 0 unless the instruction reports a failed check.
static sanitizer_set sanitizers_served(LLVMValueRef instruction) {
    const char *callee = callee_name(instruction);
    const char *name =
        strcmp(callee, "llvm.ubsantrap") == 0 ? "" : after_prefix(callee, "__ubsan_handle_");
    struct served *handler = handlers;
    while (name && !starts_with(name, handler->name))
        handler++;
    return name ? sanitizers_of(handler) : 0;
}

static bool call_has_attribute(LLVMValueRef call, const char *name) {
    return (*callee_name(call) && has_attribute(LLVMGetCalledValue(call), name)) ||
           LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                        LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static bool belongs_to_check(LLVMValueRef instruction) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    return LLVMGetMetadata(instruction,
                           LLVMGetMDKindIDInContext(context, "nosanitize", strlen("nosanitize")));
}

// Volatile loads and calls are the program's own, or may do more than give a value.
static bool only_computes(LLVMValueRef value) {
    return LLVMIsABinaryOperator(value) || LLVMIsACmpInst(value) || LLVMIsACastInst(value) ||
           LLVMIsAGetElementPtrInst(value) || LLVMIsAExtractValueInst(value) ||
           LLVMIsASelectInst(value) || LLVMIsAPHINode(value) ||
           (LLVMIsALoadInst(value) && belongs_to_check(value) && !LLVMGetVolatile(value)) ||
           starts_with(callee_name(value), "llvm.objectsize") ||
           starts_with(callee_name(value), "llvm.returnaddress");
}

static void erase_if_unused(LLVMValueRef value);

// Each operand is let go before it is looked at, since two may be the same or need one another.
static void erase(LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsAInstruction(operand)) {
            LLVMSetOperand(instruction, i, LLVMGetUndef(LLVMTypeOf(operand)));
            erase_if_unused(operand);
        }
    }
    LLVMInstructionEraseFromParent(instruction);
}

static void erase_if_unused(LLVMValueRef value) {
    if (LLVMIsAInstruction(value) && !LLVMGetFirstUse(value) && only_computes(value))
        erase(value);
}

// A handler's block may end the program, so control must no longer get there.
static void pass_by(LLVMBasicBlockRef handler) {
    EACH_USE (use, LLVMBasicBlockAsValue(handler)) {
        LLVMValueRef branch = LLVMGetUser(use);
        if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) || !belongs_to_check(branch) ||
            LLVMGetSuccessor(branch, 1) != handler)
            continue;
        LLVMValueRef passes = LLVMGetCondition(branch);
        LLVMSetCondition(branch, LLVMConstAllOnes(LLVMTypeOf(passes)));
        erase_if_unused(passes);
    }
}

// Erasing one call may erase instructions anywhere, so all are found first.
static LLVMValueRef *find_calls(LLVMValueRef function, bool (*is_wanted)(LLVMValueRef call),
                                size_t *count) {
    LLVMValueRef *calls = NULL;
    *count = 0;
    EACH_INSTRUCTION (instruction, function)
        if (LLVMIsACallInst(instruction) && is_wanted(instruction))
            *APPEND(calls, *count) = instruction;
    return calls;
}

static bool is_report(LLVMValueRef call) {
    return sanitizers_served(call) != 0;
}

sanitizer_set filter_remove_ubsan(LLVMValueRef function, sanitizer_set dropped,
                                  sanitizer_set kept) {
    size_t count;
    LLVMValueRef *reports = find_calls(function, is_report, &count);
    sanitizer_set stuck = 0;
    for (size_t i = 0; i < count; i++) {
        sanitizer_set served = sanitizers_served(reports[i]);
        if (served & kept) {
            stuck |= served & dropped;
        } else if (served & dropped) {
            pass_by(LLVMGetInstructionParent(reports[i]));
            erase(reports[i]);
        }
    }
    free(reports);
    return stuck;
}

static void remove_string_attribute(LLVMValueRef function, const char *name) {
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

static const char stack_cleanup[] = "__asan_handle_no_return";

// clang adds it itself where UBSan has taken the noreturn attribute from a call.
static bool is_stack_cleanup(LLVMValueRef call) {
    return strcmp(callee_name(call), stack_cleanup) == 0 && belongs_to_check(call);
}

static void erase_calls(LLVMValueRef function, bool (*is_unwanted)(LLVMValueRef call)) {
    size_t count;
    LLVMValueRef *calls = find_calls(function, is_unwanted, &count);
    for (size_t i = 0; i < count; i++)
        erase(calls[i]);
    free(calls);
}

static bool leaves_frames(LLVMValueRef call) {
    if (!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call))
        return false;
    const char *name = callee_name(call);
    if (starts_with(name, "llvm."))
        return strcmp(name, "llvm.eh.sjlj.longjmp") == 0;
    LLVMValueRef previous = LLVMGetPreviousInstruction(call);
    return call_leaves_frames(name, call_has_attribute(call, "noreturn") ||
                                        (previous && is_stack_cleanup(previous)));
}

void filter_clear_red_zones_before_leaving(LLVMValueRef function) {
    if (!has_attribute(function, "sanitize_address"))
        return;
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    EACH_INSTRUCTION (call, function) {
        if (!leaves_frames(call))
            continue;
        LLVMValueRef cleanup = LLVMGetNamedFunction(module, stack_cleanup);
        cleanup = cleanup ? cleanup : LLVMAddFunction(module, stack_cleanup, type);
        LLVMPositionBuilderBefore(builder, call);
        LLVMBuildCall2(builder, type, cleanup, NULL, 0, "");
    }
    LLVMDisposeBuilder(builder);
}

static bool is_entry_call(LLVMValueRef call) {
    return starts_with(callee_name(call), "__cyg_profile_func_") &&
           base_object(LLVMGetOperand(call, 0)) ==
               LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
}

// At -O0, some versions have added the calls already.
void filter_remove_entry_calls(LLVMValueRef function) {
    remove_string_attribute(function, "instrument-function-entry");
    remove_string_attribute(function, "instrument-function-exit");
    erase_calls(function, is_entry_call);
}

bool filter_knows_local_bounds(void) {
    return LLVMGetEnumAttributeKindForName("nosanitize_bounds", strlen("nosanitize_bounds"));
}

// Without sanitize_thread, TSan still sees atomic operations, which may be what orders the accesses
// of selected code.
void filter_switch_off_sanitizers(LLVMValueRef function, sanitizer_set dropped) {
    static struct served attributes[] = {{"sanitize_address", "address,kernel-address", 0},
                                         {"sanitize_hwaddress", "hwaddress,kernel-hwaddress", 0},
                                         {"sanitize_thread", "thread", 0}};
    static struct served bounds = {"nosanitize_bounds", "local-bounds", 0};
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
        if (dropped & sanitizers_of(&attributes[i]))
            remove_attribute(function, attributes[i].name);
    if (dropped & sanitizers_of(&attributes[0]))
        erase_calls(function, is_stack_cleanup);
    if (dropped & sanitizers_of(&bounds))
        add_attribute(function, bounds.name);
}

void filter_switch_off_tracing(LLVMValueRef function) {
    static const char *const requests[] = {"instrument-function-entry-inlined",
                                           "instrument-function-exit-inlined",
                                           "fentry-call",
                                           "mnop-mcount",
                                           "mrecord-mcount",
                                           "function-instrument",
                                           "xray-instruction-threshold"};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        remove_string_attribute(function, requests[i]);
    add_attribute(function, "nosanitize_coverage");
    remove_attribute(function, "optforfuzzing");
}

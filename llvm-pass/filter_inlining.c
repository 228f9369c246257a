#include "llvm-pass/filter_inlining.h"

#include "select/sanitizers.h"

LLVMValueRef filter_direct_caller(LLVMUseRef use) {
    LLVMValueRef call = LLVMGetUser(use);
    return *callee_name(call) && LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1) == use
               ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(call))
               : NULL;
}

// Before LLVM 18, only the printed form shows the constraints. It ends in "=r,i,~{flags}".
static bool asm_needs_constant(LLVMValueRef call, LLVMValueRef assembly) {
    char *text = LLVMPrintValueToString(assembly);
    *strrchr(text, '"') = '\0';
    const char *constraint = strrchr(text, '"') + 1;
    bool found = false;
    for (int operand = 0; *constraint && !found;) {
        size_t size = strcspn(constraint, ",");
        found = constraint_needs_constant(constraint, size) &&
                !LLVMIsConstant(LLVMGetOperand(call, operand));
        operand += constraint[0] != '=' || constraint[1] == '*';
        constraint += size + (constraint[size] == ',');
    }
    LLVMDisposeMessage(text);
    return found;
}

// The second kind is a compile-time assertion, whose call must be optimised away.
static bool needs_constant(LLVMValueRef call) {
    static const char forbidden[] = "dontcall-error";
    if (!LLVMIsACallInst(call) && !LLVMIsACallBrInst(call))
        return false;
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee))
        return asm_needs_constant(call, callee);
    return LLVMIsAFunction(callee) &&
           LLVMGetStringAttributeAtIndex(callee, LLVMAttributeFunctionIndex, forbidden,
                                         strlen(forbidden));
}

static bool passes_variable(LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (!LLVMIsConstant(LLVMGetOperand(call, i)))
            return true;
    return false;
}

static bool is_declared_inline(LLVMValueRef function) {
    return has_attribute(function, "inlinehint") || has_attribute(function, "alwaysinline");
}

// Its inline callers may have the constants from their own.
static void force_inlining(LLVMValueRef function, struct value_map *seen) {
    if (!LLVMCountParams(function) || LLVMGetLinkage(function) == LLVMExternalLinkage ||
        has_attribute(function, "noinline") || value_map_get(seen, function) != ABSENT)
        return;
    value_map_put(seen, function, 0);
    add_attribute(function, "alwaysinline");
    EACH_USE (use, function) {
        LLVMValueRef caller = filter_direct_caller(use);
        if (caller && is_declared_inline(caller) && passes_variable(LLVMGetUser(use)))
            force_inlining(caller, seen);
    }
}

// C++ has such bodies for extern templates, which are defined elsewhere.
static bool may_lack_definition(const struct function *function) {
    if (LLVMGetLinkage(function->code) != LLVMAvailableExternallyLinkage ||
        starts_with(function->name, "_Z") || is_system_header(function->source) ||
        has_attribute(function->code, "alwaysinline"))
        return false;
    EACH_USE (use, function->code)
        if (!filter_direct_caller(use))
            return false;
    return true;
}

void filter_stop_relying_on_inliner(const struct unit *unit) {
    struct value_map seen = {0};
    for (size_t i = 0; i < unit->function_count; i++)
        EACH_INSTRUCTION (instruction, unit->functions[i].code)
            if (needs_constant(instruction) && !is_system_header(unit->functions[i].source))
                force_inlining(unit->functions[i].code, &seen);
    value_map_free(&seen);
    for (size_t i = 0; i < unit->function_count; i++)
        if (may_lack_definition(&unit->functions[i]))
            LLVMSetLinkage(unit->functions[i].code, LLVMInternalLinkage);
}

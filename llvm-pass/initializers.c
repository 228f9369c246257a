// clang gives no counters to the functions that it writes for the initializers of globals, nor to
// implicit constructors, which hold those of members. Where such an initializer is selected, this
// gives the function one counter, and from then on it is like any other.
#include "llvm-pass/unit.h"

#include <llvm-c/Comdat.h>

static bool may_hold_initializers(LLVMValueRef code) {
    const char *name = value_name(code);
    return !LLVMIsDeclaration(code) && !has_attribute(code, "noprofile") &&
           (starts_with(name, "__cxx_global_var_init") ||
            (starts_with(name, "_Z") && (strstr(name, "C2E") || strstr(name, "CI2"))));
}

static void add_counter(struct unit *unit, LLVMValueRef code) {
    static const char intrinsic[] = "llvm.instrprof.increment";
    LLVMContextRef context = LLVMGetModuleContext(unit->module);
    bool is_shared = LLVMGetComdat(code) && !starts_with(value_name(code), "__cxx");
    char *text = is_shared
                     ? select_format("%s", value_name(code))
                     : select_format("%s:%s", choose_main_file(unit)->spelling, value_name(code));
    char *name = select_format(NAME_PREFIX "%s", value_name(code));
    LLVMValueRef bytes = LLVMConstStringInContext(context, text, strlen(text), true);
    LLVMValueRef variable = LLVMAddGlobal(unit->module, LLVMTypeOf(bytes), name);
    LLVMSetInitializer(variable, bytes);
    LLVMSetGlobalConstant(variable, true);
    // The counter gets this linkage. Of a shared function's, the linker keeps one.
    LLVMSetLinkage(variable, is_shared ? LLVMLinkOnceODRLinkage : LLVMPrivateLinkage);
    if (is_shared)
        LLVMSetVisibility(variable, LLVMHiddenVisibility);

    LLVMValueRef increment = LLVMGetIntrinsicDeclaration(
        unit->module, LLVMLookupIntrinsicID(intrinsic, sizeof intrinsic - 1), NULL, 0);
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMValueRef arguments[] = {
        LLVMConstPointerCast(variable, LLVMPointerType(LLVMInt8TypeInContext(context), 0)),
        LLVMConstInt(LLVMInt64TypeInContext(context), 0, false), LLVMConstInt(word, 1, false),
        LLVMConstInt(word, 0, false)};
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(builder, first_place_for_code(LLVMGetEntryBasicBlock(code)));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(increment), increment, arguments,
                   sizeof arguments / sizeof *arguments, "");
    LLVMDisposeBuilder(builder);

    struct function *function = frontend_add_function(unit, variable);
    function->holds_initializers = true;
    function->decision = (struct list_decision){LIST_ALLOW, 0, "it holds a selected initializer"};
    free(name);
    free(text);
}

void initializers_select(struct unit *unit) {
    struct value_map counted = {0};
    for (size_t i = 0; i < unit->function_count; i++)
        if (unit->functions[i].code)
            value_map_put(&counted, unit->functions[i].code, 0);
    EACH_FUNCTION (code, unit->module)
        if (may_hold_initializers(code) && value_map_get(&counted, code) == ABSENT &&
            choose_has_outlier(unit, &(struct function){.code = code}))
            add_counter(unit, code);
    value_map_free(&counted);
}

// LLVM's data records, names and mappings each have a section that a firmware's linker script does
// not know, and they call for a runtime that the target does not have. The unit's record and its
// descriptor hold all that a report needs.
#include "llvm-pass/unit.h"

#define CONSTRUCTORS "llvm.global_ctors"

static void remove_function(LLVMModuleRef module, const char *name) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function)
        return;
    LLVMReplaceAllUsesWith(function, LLVMConstNull(LLVMTypeOf(function)));
    LLVMDeleteFunction(function);
}

// Older releases register each record at start-up, on a target that has no operating system.
static void remove_registration(LLVMModuleRef module) {
    LLVMValueRef initializer = LLVMGetNamedFunction(module, "__llvm_profile_init");
    LLVMValueRef list = LLVMGetNamedGlobal(module, CONSTRUCTORS);
    if (!initializer || !list)
        return;
    struct value_map entries = {0};
    LLVMValueRef array = LLVMGetInitializer(list);
    for (int i = 0; i < LLVMGetNumOperands(array); i++)
        if (LLVMGetOperand(LLVMGetOperand(array, i), 1) == initializer)
            value_map_put(&entries, LLVMGetOperand(array, i), 0);
    edit_global_list(module, CONSTRUCTORS, NULL, &entries);
    // In the section of the other lists, it would be ignored.
    if ((list = LLVMGetNamedGlobal(module, CONSTRUCTORS)))
        LLVMSetSection(list, "");
    value_map_free(&entries);
    remove_function(module, "__llvm_profile_init");
    remove_function(module, "__llvm_profile_register_functions");
}

void firmware_remove_tables(LLVMModuleRef module) {
    remove_registration(module);
    struct value_map tables = {0};
    EACH_GLOBAL (global, module) {
        const char *section = LLVMGetSection(global);
        if ((section &&
             (starts_with(section, "__llvm_prf_") || starts_with(section, "__llvm_cov"))) ||
            (LLVMIsDeclaration(global) &&
             strcmp(value_name(global), "__llvm_profile_runtime") == 0))
            value_map_put(&tables, global, 0);
    }
    edit_global_list(module, "llvm.used", NULL, &tables);
    edit_global_list(module, "llvm.compiler.used", NULL, &tables);
    for (size_t i = 0; i < tables.capacity; i++) {
        LLVMValueRef table = (LLVMValueRef)tables.entries[i].key;
        if (!table)
            continue;
        LLVMReplaceAllUsesWith(table, LLVMConstNull(LLVMTypeOf(table)));
        LLVMDeleteGlobal(table);
    }
    value_map_free(&tables);
}

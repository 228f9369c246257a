// Of the copies of an inline function, a linker keeps the first, which may be from a unit that was
// compiled plainly. A strong symbol outranks those copies, and a group of its own keeps it from
// being discarded with them or clashing with another instrumented copy.
//
// In `clang++ plain.o selected.o`, max<int> would otherwise come from plain.o, and never count.
#include "format/descriptor.h"
#include "llvm-pass/unit.h"

#include <llvm-c/Comdat.h>

static bool counts(const struct unit *unit, LLVMValueRef function) {
    EACH_INSTRUCTION (instruction, function) {
        int address = LLVMIsAStoreInst(instruction)       ? 1
                      : LLVMIsAAtomicRMWInst(instruction) ? 0
                                                          : -1;
        LLVMValueRef object =
            address < 0 ? NULL : base_object(LLVMGetOperand(instruction, address));
        if (object && (object == unit->live || is_in_section(object, LLVM_COUNTER_SECTION)))
            return true;
    }
    return false;
}

static void strengthen(LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    if (linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage)
        LLVMSetLinkage(symbol, LLVMExternalLinkage);
}

static bool is_moved(const struct value_map *groups, LLVMValueRef object) {
    LLVMComdatRef group = LLVMIsAGlobalObject(object) ? LLVMGetComdat(object) : NULL;
    return group && value_map_get(groups, group) != ABSENT;
}

static void move(const struct value_map *groups, LLVMValueRef object) {
    if (!is_moved(groups, object))
        return;
    LLVMSetComdat(object, (LLVMComdatRef)value_map_get(groups, LLVMGetComdat(object)));
    strengthen(object);
}

// Link-time optimisation picks among copies by rules of its own, under which two strong ones clash.
static bool is_for_lto(LLVMModuleRef module) {
    static const char flag[] = "EnableSplitLTOUnit";
    return LLVMGetModuleFlag(module, flag, strlen(flag));
}

void linkage_prefer_instrumented(struct unit *unit) {
    if (is_for_lto(unit->module))
        return;
    struct value_map groups = {0}; // each old one to its successor
    EACH_FUNCTION (function, unit->module) {
        LLVMComdatRef group = LLVMGetComdat(function);
        LLVMLinkage linkage = LLVMGetLinkage(function);
        if (!group || (linkage != LLVMLinkOnceODRLinkage && linkage != LLVMWeakODRLinkage) ||
            !counts(unit, function))
            continue;
        char *name = select_format("%s.profctl", value_name(function));
        // A group of several functions, such as a constructor's variants, may differ among units.
        if (LLVMGetOrInsertComdat(unit->module, value_name(function)) == group)
            value_map_put(&groups, group, (uintptr_t)LLVMGetOrInsertComdat(unit->module, name));
        free(name);
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(unit->module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        if (is_moved(&groups, base_object(LLVMAliasGetAliasee(alias))))
            strengthen(alias);
    EACH_FUNCTION (function, unit->module)
        move(&groups, function);
    EACH_GLOBAL (global, unit->module)
        move(&groups, global);
    value_map_free(&groups);
}

// The kinds of instrumentation that one of LLVM's own passes adds, after some optimisation. That
// pass takes no list, but skips a function with a certain attribute. So for an unselected g:
//
//     before that pass    g gets the attribute, and a mark that tells it from the user's own
//     after it            both are removed, so that g is inlined and optimised as usual
#include "llvm-pass/shim.h"
#include "llvm-pass/unit.h"
#include "llvm-pass/versions.h"

// Starts the name of a function while it is hidden from a profile.
#define HIDDEN_PREFIX "profctl.hidden."
// Tells the pass's own SKIP_ATTRIBUTE from the user's.
#define HIDDEN_MARK "profctl-hidden"

static int compare_names(const void *left, const void *right) {
    return strcmp(((const struct function *)left)->name, ((const struct function *)right)->name);
}

// LLVM's copies and pieces of a function, such as f.resume, go with that function.
static struct function *find(const struct unit *unit, LLVMValueRef code) {
    struct function wanted = {.name = select_format("%s", value_name(code))}, *found = NULL;
    for (char *dot = wanted.name; dot && !found && unit->function_count;) {
        found =
            bsearch(&wanted, unit->functions, unit->function_count, sizeof wanted, compare_names);
        if ((dot = strrchr(wanted.name, '.')))
            *dot = '\0';
    }
    free(wanted.name);
    return found;
}

void middle_end_read(struct unit *unit) {
    EACH_FUNCTION (code, unit->module) {
        if (LLVMIsDeclaration(code))
            continue;
        struct function *function = APPEND(unit->functions, unit->function_count);
        *function = (struct function){
            .name = select_format("%s", value_name(code)), .code = code, .local = is_local(code)};
        choose_locate(unit, function);
    }
    if (unit->function_count)
        qsort(unit->functions, unit->function_count, sizeof *unit->functions, compare_names);
}

static void rename_function(LLVMValueRef code, const char *prefix, size_t skipped) {
    char *name = select_format("%s%s", prefix, value_name(code) + skipped);
    LLVMSetValueName2(code, name, strlen(name));
    free(name);
}

void middle_end_hide(struct unit *unit, bool from_profile) {
    if (unit->decided != 1U << unit->section)
        choose_functions(unit);
    LLVMContextRef context = LLVMGetModuleContext(unit->module);
    EACH_FUNCTION (code, unit->module) {
        if (LLVMIsDeclaration(code))
            continue;
        const struct function *function = find(unit, code);
        if (function ? is_selected(function) : !unit->settings->list)
            continue;
        // Newer versions apply a profile whatever the attributes say.
        if (from_profile)
            rename_function(code, HIDDEN_PREFIX, 0);
        if (has_attribute(code, SKIP_ATTRIBUTE))
            continue;
        add_attribute(code, SKIP_ATTRIBUTE);
        LLVMAddAttributeAtIndex(
            code, LLVMAttributeFunctionIndex,
            LLVMCreateStringAttribute(context, HIDDEN_MARK, strlen(HIDDEN_MARK), "", 0));
    }
}

void middle_end_restore(struct unit *unit) {
    const LLVMAttributeIndex whole = LLVMAttributeFunctionIndex;
    EACH_FUNCTION (code, unit->module) {
        if (starts_with(value_name(code), HIDDEN_PREFIX))
            rename_function(code, "", strlen(HIDDEN_PREFIX));
        if (!LLVMGetStringAttributeAtIndex(code, whole, HIDDEN_MARK, strlen(HIDDEN_MARK)))
            continue;
        LLVMRemoveStringAttributeAtIndex(code, whole, HIDDEN_MARK, strlen(HIDDEN_MARK));
        remove_attribute(code, SKIP_ATTRIBUTE);
    }
}

void middle_end_identify(struct unit *unit) {
    EACH_FUNCTION (code, unit->module) {
        struct function *function = LLVMIsDeclaration(code) ? NULL : find(unit, code);
        if (!function || function->counters_name)
            continue;
        EACH_INSTRUCTION (call, code) {
            if (!starts_with(callee_name(call), "llvm.instrprof."))
                continue;
            LLVMValueRef name_variable = base_object(LLVMGetOperand(call, 0));
            struct span name = constant_bytes(LLVMGetInitializer(name_variable));
            function->key = shim_md5((const char *)name.data, name.size);
            function->hash = constant_operand(call, 1);
            function->counters_name = counters_name_for(name_variable);
            break;
        }
    }
}

// All happens at the start of the pipeline. Sanitizers add most checks after inlining, by the
// attributes of the function that the code has ended up in. So selected code must not move into an
// unselected caller.
//
// clang applies an ignore list itself if it is given one, as it is by the command. The pass does so
// only for a user who has set just the plugin's option.
#include "llvm-pass/filter_mode.h"

#include "format/filter.h"
#include "llvm-pass/filter_checks.h"
#include "llvm-pass/filter_choice.h"
#include "llvm-pass/filter_inlining.h"

#define USE_OWN_OPTION "; give clang the file as -fsanitize-ignorelist= too"

// What the command line asks for.
struct request {
    const char *ignorelist_path;
    sanitizer_set sanitizers;
    bool instruments, uses_lto;
    bool has_trapv; // whose traps look like UBSan's
    bool clang_has_ignorelist;
};

static void take_option(const char *option, void *context) {
    struct request *request = context;
    const char *path = after_prefix(option, "-fsanitize-ignorelist=");
    sanitizers_take_option(option, &request->sanitizers);
    request->instruments |= is_instrumenting_option(option);
    request->has_trapv |= strcmp(option, "-ftrapv") == 0;
    request->uses_lto =
        starts_with(option, "-flto") || (request->uses_lto && strcmp(option, "-fno-lto") != 0);
    request->clang_has_ignorelist |=
        path && request->ignorelist_path && strcmp(path, request->ignorelist_path) == 0;
}

static sanitizer_set kept_without(const struct request *request, sanitizer_set dropped) {
    sanitizer_set trapv = request->has_trapv ? sanitizers_named("signed-integer-overflow") : 0;
    return (request->sanitizers | trapv) & ~dropped;
}

static char *refusal(const struct unit *unit, const struct request *request) {
    const struct ignorelist *list =
        request->clang_has_ignorelist ? NULL : unit->settings->ignorelist;
    if (request->sanitizers & sanitizers_named("local-bounds") && !filter_knows_local_bounds())
        return select_format("this clang cannot filter -fsanitize=local-bounds");
    sanitizer_set on_globals = request->sanitizers & sanitizers_named("address,kernel-address");
    for (int prefix = 0; list && prefix < IGNORE_PREFIX_COUNT; prefix++)
        if (ignorelist_concerns(list, prefix, IGNORE_INIT) & on_globals)
            return select_format("the pass cannot apply =init rules" USE_OWN_OPTION);
    if (list && ignorelist_concerns(list, IGNORE_TYPE, IGNORE_WHOLLY) & request->sanitizers)
        return select_format("the pass cannot apply type: rules" USE_OWN_OPTION);
    return sanitizers_refusal(request->sanitizers);
}

static struct ignored search_ignorelist(struct unit *unit, const struct request *request,
                                        enum ignore_prefix prefix, const char *name,
                                        const struct source *source) {
    const struct ignorelist *list = unit->settings->ignorelist;
    struct ignored found = {.asked = request->sanitizers};
    if (!list)
        return found;
    const char *main_file = choose_main_file(unit)->spelling;
    ignorelist_search(list, IGNORE_MAIN_FILE, IGNORE_WHOLLY, main_file, &found);
    ignorelist_search(list, IGNORE_FILE, IGNORE_WHOLLY, source ? source->spelling : main_file,
                      &found);
    ignorelist_search(list, prefix, IGNORE_WHOLLY, name, &found);
    return found;
}

static void explain(const struct unit *unit, const struct function *function,
                    const struct ignored *ignored) {
    char *demangled = shim_demangle(function->name);
    struct list_function query = {function->name,
                                  demangled,
                                  function->source->spelling,
                                  function->source->path,
                                  function->first_line,
                                  function->last_line};
    settings_explain_filter(unit->settings, &query, function->decision, ignored);
    free(demangled);
}

// Sets *has_filtered if the function loses anything. Returns what is wrong, or NULL.
static char *filter_function(struct unit *unit, const struct request *request,
                             const struct function *function, bool *has_filtered) {
    struct ignored ignored =
        search_ignorelist(unit, request, IGNORE_FUNCTION, function->name, function->source);
    if (unit->settings->explain)
        explain(unit, function, &ignored);
    *has_filtered |= ignored.sanitizers || !is_selected(function);
    // The code of an always_inline function may end up in an unselected one.
    if (!is_selected(function) ||
        (unit->settings->list && has_attribute(function->code, "alwaysinline")))
        filter_clear_red_zones_before_leaving(function->code);
    if (!is_selected(function)) {
        filter_switch_off_sanitizers(function->code, request->sanitizers);
        filter_switch_off_tracing(function->code);
    } else if (ignored.sanitizers && !request->clang_has_ignorelist) {
        filter_switch_off_sanitizers(function->code, ignored.sanitizers);
        if (filter_remove_ubsan(function->code, ignored.sanitizers,
                                kept_without(request, ignored.sanitizers)))
            return select_format("%s:%u: this rule leaves out part of a check in %s" USE_OWN_OPTION,
                                 request->ignorelist_path, ignored.line, function->name);
    }
    return NULL;
}

// The C API has no flag for this, but ASan leaves alone what is aligned beyond its red zones.
static bool leave_out_ignored_globals(struct unit *unit, const struct request *request) {
    enum { BEYOND_RED_ZONE = 64 };
    sanitizer_set address = sanitizers_named("address,kernel-address");
    bool found = false;
    EACH_GLOBAL (global, unit->module) {
        if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMPrivateLinkage ||
            LLVMGetSection(global) || starts_with(value_name(global), "llvm."))
            continue;
        struct source *source = sources_find_location(&unit->sources, global);
        if (!(search_ignorelist(unit, request, IGNORE_GLOBAL, value_name(global), source)
                  .sanitizers &
              address))
            continue;
        found = true;
        if (LLVMGetAlignment(global) < BEYOND_RED_ZONE)
            LLVMSetAlignment(global, BEYOND_RED_ZONE);
    }
    return found;
}

// A call through a pointer or an alias may become a direct one.
static bool may_have_unselected_caller(LLVMValueRef code, const struct value_map *unselected) {
    EACH_USE (use, code) {
        LLVMValueRef caller = filter_direct_caller(use);
        if (!caller || value_map_get(unselected, caller) != ABSENT)
            return true;
    }
    return false;
}

// Argument promotion would move a function's loads into its callers, unless it may have others.
static void keep_out_of_callers(LLVMModuleRef module, LLVMValueRef code) {
    if (has_attribute(code, "alwaysinline") ||
        LLVMGetLinkage(code) == LLVMAvailableExternallyLinkage)
        return;
    add_attribute(code, "noinline");
    if (is_local(code))
        edit_global_list(module, "llvm.compiler.used", code, NULL);
}

// The flatten attribute marks each call, which then overrides all that keeps functions apart.
static void unflatten(LLVMValueRef code, const struct value_map *unselected) {
    unsigned always = LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline"));
    bool is_unselected = value_map_get(unselected, code) != ABSENT;
    EACH_USE (use, code) {
        LLVMValueRef call = LLVMGetUser(use);
        LLVMValueRef caller = filter_direct_caller(use);
        if (caller && (value_map_get(unselected, caller) != ABSENT) != is_unselected)
            LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, always);
    }
}

static void guard_boundary(const struct unit *unit, const struct request *request) {
    struct value_map unselected = {0};
    for (size_t i = 0; i < unit->function_count; i++)
        if (!is_selected(&unit->functions[i]))
            value_map_put(&unselected, unit->functions[i].code, i);
    bool is_called_from_outside = request->uses_lto && unit->settings->list;
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct function *function = &unit->functions[i];
        unflatten(function->code, &unselected);
        if (is_selected(function) && (unselected.count || is_called_from_outside) &&
            ((is_called_from_outside && !function->local) ||
             may_have_unselected_caller(function->code, &unselected)))
            keep_out_of_callers(unit->module, function->code);
    }
    value_map_free(&unselected);
}

// What is added before inlining goes also from a function that is selected only for its callees.
static bool remove_early_instrumentation(const struct unit *unit, const struct request *request) {
    bool found = false;
    for (size_t i = 0; i < unit->function_count; i++) {
        if (is_selected(&unit->functions[i]))
            continue;
        filter_remove_ubsan(unit->functions[i].code, request->sanitizers,
                            kept_without(request, request->sanitizers));
        filter_remove_entry_calls(unit->functions[i].code);
        found = true;
    }
    return found;
}

char *filter_mode_handle(struct unit *unit, enum pass_event event) {
    struct request request = {.ignorelist_path = unit->settings->ignorelist_path};
    if (event == EVENT_START)
        each_compiler_argument(take_option, &request);
    if (!request.instruments)
        return NULL;
    char *problem = refusal(unit, &request);
    if (problem || (problem = filter_choose(unit)))
        return problem;
    bool has_filtered = remove_early_instrumentation(unit, &request);
    if (has_filtered || unit->settings->ignorelist)
        filter_stop_relying_on_inliner(unit);
    filter_select_inliners(unit);
    for (size_t i = 0; i < unit->function_count && !problem; i++)
        problem = filter_function(unit, &request, &unit->functions[i], &has_filtered);
    guard_boundary(unit, &request);
    if (unit->settings->ignorelist)
        has_filtered |= request.clang_has_ignorelist || leave_out_ignored_globals(unit, &request);
    if (has_filtered)
        LLVMAppendModuleInlineAsm(unit->module, FILTERED_SECTION_ASSEMBLY,
                                  strlen(FILTERED_SECTION_ASSEMBLY));
    return problem;
}

#include "llvm-pass/filter_choice.h"

#include "llvm-pass/filter_inlining.h"

#include <ctype.h>

static bool is_undecided(const struct function *function) {
    return !is_selected(function) && list_decided_by_default(function->decision);
}

static void select_because(struct function *function, const char *reason) {
    function->decision = (struct list_decision){LIST_ALLOW, 0, reason};
}

// A macro that is only a constant leaves no trace in the code, so this goes by the text.
static bool names_selected_macro(struct unit *unit, const struct function *function) {
    const struct named_macros *macros = &unit->named_macros;
    if (!function->first_line || is_system_header(function->source))
        return false;
    for (uint32_t line = function->first_line; line <= function->last_line; line++) {
        if (macros->is_ready && !macros->has_selected)
            return false;
        const char *text = source_text_at(function->source, place_at(line, 1));
        for (uint32_t i = 0; text[i] && text[i] != '\n'; i++) {
            bool starts_word = !i || !(isalnum((unsigned char)text[i - 1]) || text[i - 1] == '_');
            if (starts_word &&
                named_macros_search(unit, function->source, place_at(line, i + 1), false, NULL))
                return true;
        }
    }
    return false;
}

// A lambda, a member of a local class, a block, or a region that OpenMP outlined.
static bool may_be_nested(const struct function *function) {
    return starts_with(function->name, "_ZZ") || strstr(function->name, "omp_") ||
           strstr(function->name, "_block_invoke");
}

static bool lies_inside(const struct function *inner, const struct function *outer) {
    return outer->first_line && outer->first_line <= inner->first_line &&
           inner->last_line <= outer->last_line &&
           strcmp(inner->source->path, outer->source->path) == 0;
}

// The instances of a template share their lines. _ZZ1fIiEvvE... is local to _Z1fIiEvv.
static bool is_local_to_unselected(const struct unit *unit, const struct function *inner) {
    for (size_t i = 0; i < unit->function_count && starts_with(inner->name, "_ZZ"); i++) {
        const struct function *outer = &unit->functions[i];
        const char *encoding = is_selected(outer) ? NULL : after_prefix(outer->name, "_Z");
        const char *rest = encoding ? after_prefix(inner->name + strlen("_ZZ"), encoding) : NULL;
        if (rest && *rest == 'E')
            return true;
    }
    return false;
}

static void select_nested(struct unit *unit) {
    const struct function **outers = NULL;
    size_t count = 0;
    for (size_t i = 0; i < unit->function_count; i++)
        if (is_selected(&unit->functions[i]))
            *APPEND(outers, count) = &unit->functions[i];
    for (size_t i = 0; i < unit->function_count; i++) {
        struct function *inner = &unit->functions[i];
        size_t k = may_be_nested(inner) && is_undecided(inner) ? 0 : count;
        while (k < count && !lies_inside(inner, outers[k]))
            k++;
        if (k < count && !is_local_to_unselected(unit, inner))
            select_because(inner, "inside a selected function");
    }
    free(outers);
}

static bool lacks_lines(const struct unit *unit) {
    for (size_t i = 0; i < unit->function_count; i++)
        if (unit->functions[i].first_line)
            return false;
    return unit->function_count && !LLVMGetNamedMetadataNumOperands(unit->module, "llvm.dbg.cu");
}

char *filter_choose(struct unit *unit) {
    const struct settings *settings = unit->settings;
    middle_end_read(unit);
    if (settings->list && list_range_count(settings->list) && lacks_lines(unit))
        return select_format("line: rules need line numbers; give -g or -Rpass=profctl-locations");
    // A change is to select the same functions as for a report, which finds initializers and
    // macros.
    struct settings as_for_report = *settings;
    as_for_report.mode = MODE_HIT;
    as_for_report.explain = false;
    unit->settings = &as_for_report;
    unit->section = LIST_FRONTEND;
    choose_functions(unit);
    for (size_t i = 0; i < unit->function_count; i++)
        if (is_undecided(&unit->functions[i]) && names_selected_macro(unit, &unit->functions[i]))
            select_because(&unit->functions[i], "it expands a selected macro");
    unit->settings = settings;
    select_nested(unit);
    return NULL;
}

static void select_inliners_of(struct unit *unit, const struct value_map *places,
                               LLVMValueRef callee) {
    if (!has_attribute(callee, "alwaysinline"))
        return;
    EACH_USE (use, callee) {
        LLVMValueRef code = filter_direct_caller(use);
        if (!code)
            continue;
        struct function *caller = &unit->functions[value_map_get(places, code)];
        if (is_selected(caller))
            continue;
        select_because(caller, "a selected function must be inlined into it");
        select_inliners_of(unit, places, code);
    }
}

// With a default that allows, the list has left out each unselected function on purpose.
void filter_select_inliners(struct unit *unit) {
    struct value_map places = {0};
    for (size_t i = 0; i < unit->function_count; i++)
        value_map_put(&places, unit->functions[i].code, i);
    bool selects_by_default =
        settings_decide_quietly(unit->settings, unit->section, &(struct list_function){0}).action ==
        LIST_ALLOW;
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct function *callee = &unit->functions[i];
        if (is_selected(callee) && !is_system_header(callee->source) &&
            !(selects_by_default && list_decided_by_default(callee->decision)))
            select_inliners_of(unit, &places, callee->code);
    }
    value_map_free(&places);
}

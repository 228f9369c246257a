// Decides which functions get counters. The list decides first, but a function that no rule names
// may still be needed:
//
//     1   #define CHECK(x) if (!(x)) abort()
//     2   void f() { CHECK(ready); }
//     3   void g() { run([] { step(); }); }
//
// A rule for line 1 selects f, since only f can count that line. `fun:g` also selects the lambda,
// whose lines would otherwise show the count of g.
#include "llvm-pass/shim.h"
#include "llvm-pass/unit.h"

struct source *choose_main_file(struct unit *unit) {
    struct span name;
    name.data = (const uint8_t *)LLVMGetSourceFileName(unit->module, &name.size);
    return sources_find(&unit->sources, (struct span){0}, name);
}

void choose_locate(struct unit *unit, struct function *function) {
    function->source =
        function->code ? sources_find_location(&unit->sources, function->code) : NULL;
    if (!function->source) {
        function->source = choose_main_file(unit);
        return;
    }
    function->first_line = function->last_line = LLVMGetDebugLocLine(function->code);
    EACH_INSTRUCTION (instruction, function->code) {
        uint32_t line = LLVMGetDebugLocLine(instruction);
        if (line > function->last_line &&
            sources_find_location(&unit->sources, instruction) == function->source)
            function->last_line = line;
        // The initializer of a global has no line of its own.
        function->first_line = function->first_line ? function->first_line : function->last_line;
    }
}

static struct list_decision decide(const struct unit *unit, const struct list_function *query) {
    if (!unit->settings->list)
        return (struct list_decision){LIST_ALLOW, 0, "there is no list"};
    return list_decide(unit->settings->list, unit->section, query);
}

static struct list_function at_lines(struct list_function query, const struct source *source,
                                     uint32_t first_line, uint32_t last_line) {
    query.spelling = source->spelling;
    query.path = source->path;
    query.first_line = first_line;
    query.last_line = last_line;
    return query;
}

static bool selects_by_line(struct list_decision decision) {
    return decision.action == LIST_ALLOW && decision.line && starts_with(decision.rule, "line:");
}

// No rule spoke of it, so there may be other reasons to select it.
static bool is_left_to_default(const struct function *function) {
    return !is_selected(function) &&
           (!function->decision.line || starts_with(function->decision.rule, "default:"));
}

// The mapping of a function that a macro defines lies in the macro. It also belongs where that is
// expanded, which only its debug location tells.
static void consider_expansion_site(struct unit *unit, struct function *function,
                                    struct list_function query) {
    if (!function->mapping.view_count || !function->code)
        return;
    struct source *source = sources_find_location(&unit->sources, function->code);
    if (!source)
        return;
    if (strcmp(source->path, function->source->path) == 0 &&
        LLVMGetDebugLocLine(function->code) <= function->last_line)
        return;
    if (!source_line_is_in_macro(function->source, function->first_line))
        return;
    uint32_t first = LLVMGetDebugLocLine(function->code);
    uint32_t last = place_line(source_call_end(source, place_at(first, 1)));
    query = at_lines(query, source, first, last);
    struct list_decision decision = decide(unit, &query);
    if (decision.action == LIST_ALLOW && decision.line) {
        if (!is_selected(function))
            function->decision = decision;
        function->site.source = source;
        function->site.first_line = first;
        function->site.last_line = last;
    }
}

bool choose_lines(struct unit *unit, struct source *source, uint32_t first, uint32_t last) {
    const struct list *list = unit->settings->list;
    if (!source->is_judged)
        source->may_be_selected =
            !list || list_may_select_file(list, source->spelling, source->path);
    source->is_judged = true;
    return source->may_be_selected &&
           settings_select_lines(unit->settings,
                                 at_lines((struct list_function){0}, source, first, last),
                                 strcmp(source->path, choose_main_file(unit)->path) == 0);
}

// Such lines are those of a member's initializer, of a heading, and those that #line names. What
// lies where the function returns is clang's own, such as all of an implicit copy constructor.
bool choose_has_outlier(struct unit *unit, const struct function *function) {
    LLVMValueRef last = LLVMGetLastInstruction(LLVMGetLastBasicBlock(function->code));
    bool is_implicit = !function->source && starts_with(value_name(function->code), "_Z");
    struct source *own = sources_find_location(&unit->sources, function->code);
    uint32_t name_line = LLVMGetDebugLocLine(function->code);
    source_place judged = 0;
    if (own && function->source && strcmp(own->path, function->source->path) == 0 &&
        name_line <= function->last_line) {
        if (name_line < function->first_line &&
            choose_lines(unit, own, name_line, function->first_line))
            return true;
    } else {
        own = NULL;
    }
    EACH_INSTRUCTION (instruction, function->code) {
        uint32_t line = LLVMGetDebugLocLine(instruction);
        if (!line || (is_implicit && line == LLVMGetDebugLocLine(last) &&
                      LLVMGetDebugLocColumn(instruction) == LLVMGetDebugLocColumn(last)))
            continue;
        source_place place = place_at(line, LLVMGetDebugLocColumn(instruction));
        struct source *source =
            place == judged ? NULL : sources_find_location(&unit->sources, instruction);
        bool is_new_line = line != place_line(judged);
        judged = place;
        if (source && (source != own || line < name_line || line > function->last_line) &&
            !is_system_header(source) &&
            ((is_new_line && choose_lines(unit, source, line, line)) ||
             named_macros_search(unit, source, place, false, NULL)))
            return true;
    }
    return false;
}

static void consider_macros(struct unit *unit, struct function *function) {
    for (size_t i = 1; i < function->mapping.view_count; i++) {
        const struct view *view = &function->mapping.views[i];
        struct source *source = unit->mapped_files[view->file];
        const struct region *site =
            view->site == MAPPING_NONE ? NULL : &function->mapping.regions[view->site];
        if (site && !site->view && is_left_to_default(function) &&
            named_macros_search(unit, function->source, site->start, true, NULL))
            function->decision = (struct list_decision){LIST_ALLOW, 0, "it names a selected macro"};
        if (!view->first_line)
            continue;
        struct list_function query = at_lines((struct list_function){.mangled = ""}, source,
                                              view->first_line, view->last_line);
        struct list_decision decision = decide(unit, &query);
        if (selects_by_line(decision) && is_left_to_default(function))
            function->decision = decision;
        if (is_selected(function) && choose_lines(unit, source, view->first_line, view->last_line))
            *APPEND(function->notes, function->note_count) =
                (struct note){0, NOTE_SHOW, view->file, view->first_line, view->last_line};
    }
}

static void choose_one(struct unit *unit, struct function *function) {
    char *demangled = unit->settings->list ? shim_demangle(function->name) : NULL;
    struct list_function query = {.mangled = function->name, .demangled = demangled};
    query = at_lines(query, function->source, function->first_line, function->last_line);
    function->decision = decide(unit, &query);
    if (is_selected(function) || is_left_to_default(function))
        consider_expansion_site(unit, function, query);
    if (mode_has_witnesses(unit->settings->mode) && function->code &&
        is_left_to_default(function) && choose_has_outlier(unit, function))
        function->decision =
            (struct list_decision){LIST_ALLOW, 0, "it has code on a listed line outside its body"};
    free(demangled);
}

struct extent {
    struct function *function;
    source_place start, end;
};

static struct extent extent_of(struct function *function) {
    struct extent extent = {function, UINT64_MAX, 0};
    for (size_t i = 0; i < function->mapping.views[0].region_count; i++) {
        const struct region *region = &function->mapping.regions[i];
        if (region->kind != REGION_CODE && region->kind != REGION_EXPANSION)
            continue;
        extent.start = region->start < extent.start ? region->start : extent.start;
        extent.end = region->end > extent.end ? region->end : extent.end;
    }
    return extent;
}

// By file, then outer functions before those inside them.
static int compare_extents(const void *left, const void *right) {
    const struct extent *a = left, *b = right;
    int order = strcmp(a->function->source->path, b->function->source->path);
    if (order || a->start != b->start)
        return order ? order : a->start < b->start ? -1 : 1;
    return (a->end < b->end) - (a->end > b->end);
}

// With no regions of its own, a lambda's lines would show the counts of the function around it.
static void consider_nesting(struct unit *unit) {
    struct extent *extents = NULL;
    size_t count = 0;
    for (size_t i = 0; i < unit->function_count; i++)
        if (unit->functions[i].mapping.view_count)
            *APPEND(extents, count) = extent_of(&unit->functions[i]);
    if (count)
        qsort(extents, count, sizeof *extents, compare_extents);
    const struct extent *outer = NULL;
    for (size_t i = 0; i < count; i++) {
        struct function *inner = extents[i].function;
        if (!outer || strcmp(outer->function->source->path, inner->source->path) != 0 ||
            extents[i].end > outer->end) {
            outer = is_selected(inner) ? &extents[i] : NULL;
        } else if (extents[i].start == outer->start || is_selected(inner)) {
            continue; // the first is another instance of the same template
        } else if (is_left_to_default(inner)) {
            inner->decision = (struct list_decision){LIST_ALLOW, 0, "inside a selected function"};
        } else {
            *APPEND(outer->function->notes, outer->function->note_count) =
                (struct note){0, NOTE_HIDE, inner->mapping.views[0].file, inner->first_line + 1,
                              inner->last_line};
        }
    }
    free(extents);
}

static void explain(const struct unit *unit, const struct function *function) {
    char *demangled = shim_demangle(function->name);
    struct list_function query = {.mangled = function->name, .demangled = demangled};
    query = at_lines(query, function->source, function->first_line, function->last_line);
    const struct list_decision *decision = &function->decision;
    char *reason = decision->line ? select_format("%s:%u: %s", unit->settings->list_path,
                                                  decision->line, decision->rule)
                                  : select_format("%s", decision->rule);
    settings_explain(unit->settings, &query, is_selected(function), reason);
    free(reason);
    free(demangled);
}

void choose_functions(struct unit *unit) {
    unit->decided = 1U << unit->section;
    for (size_t i = 0; i < unit->function_count; i++) {
        choose_one(unit, &unit->functions[i]);
        consider_macros(unit, &unit->functions[i]);
    }
    consider_nesting(unit);
    for (size_t i = 0; i < unit->function_count && unit->settings->explain; i++)
        explain(unit, &unit->functions[i]);
}

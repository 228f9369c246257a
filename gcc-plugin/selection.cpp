#include <cxxabi.h>

#include "gcc-plugin/selection.h"

#include "gcc-plugin/marks.h"
#include "gcc-plugin/members.h"

namespace profctl {

static std::vector<std::unique_ptr<Selected>> selected;
// By DECL_UID, since trees are garbage-collected.
static std::map<unsigned, const Selected *> decisions;
static std::set<unsigned> selected_origins;
static std::map<std::string, const Selected *> selected_by_name;
// For each file, sorted and with no overlap.
static std::map<const Source *, std::vector<Range>> selected_lines;

// The functions whose initializers expand a selected macro, by location: the variants of a
// constructor share that.
static std::set<location_t> users_of_macros;

namespace {
// A function as the list sees it.
struct Subject {
    std::string mangled, demangled;

    list_function at(const Range &range) const {
        return {mangled.c_str(),
                demangled.empty() ? nullptr : demangled.c_str(),
                range.source->spelling.c_str(),
                range.source->path.c_str(),
                range.first,
                range.last};
    }
};

struct Definition {
    Subject subject;
    Range range;
};
} // namespace

static std::vector<Definition> definitions;

static Subject subject_of(tree function) {
    Subject subject;
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
    subject.mangled = name + (name[0] == '*');
    if (starts_with(subject.mangled.c_str(), "_Z")) {
        if (char *demangled =
                abi::__cxa_demangle(subject.mangled.c_str(), nullptr, nullptr, nullptr))
            subject.demangled = take_string(demangled);
    } else if (DECL_NAME(function) && subject.mangled != IDENTIFIER_POINTER(DECL_NAME(function))) {
        // Fortran's procedures, C's nested functions, and names given by asm("name").
        subject.demangled = IDENTIFIER_POINTER(DECL_NAME(function));
    }
    return subject;
}

static Range range_of(tree decl) {
    Line first = line_at(DECL_SOURCE_LOCATION(decl));
    const function *body = DECL_STRUCT_FUNCTION(decl);
    location_t guess = guessed_end_of(decl);
    Line last = body ? line_at(guess ? guess : body->function_end_locus) : Line{};
    return {first.source, first.number,
            last.source == first.source ? std::max(first.number, last.number) : first.number};
}

// The lines of its statements that lie outside a function's definition: those of a file included in
// its body, those after a #line, and the initializers of members.
static std::set<Line> outlying_lines(tree function, const Range &range) {
    struct Walk {
        const Range &range;
        std::set<Line> lines;
    } walk = {range, {}};
    walk_stmt_info info = {};
    info.info = &walk;
    auto visit = [](gimple_stmt_iterator *at, bool *, walk_stmt_info *info) -> tree {
        auto *walk = static_cast<Walk *>(info->info);
        Line line = line_at(gimple_location(gsi_stmt(*at)));
        if (line.source && line.source->may_be_selected && !walk->range.contains(line))
            walk->lines.insert(line);
        return NULL_TREE;
    };
    walk_gimple_seq(gimple_body(function), visit, nullptr, &info);
    return walk.lines;
}

static list_decision decide_quietly(const Subject &subject, const Range &range) {
    if (!user.list)
        return {LIST_ALLOW, 0, ""};
    list_function function = subject.at(range);
    return list_decide(user.list, is_pgo() ? LIST_IR : LIST_FRONTEND, &function);
}

// The function that GCC made this one out of: a coroutine's ramp, or the one that had the OpenMP
// region or the target_clones attribute.
static const Selected *selected_maker(tree function) {
    if (coro_get_ramp_function)
        if (tree ramp = coro_get_ramp_function(function))
            return selection_of(ramp);
    const char *name = DECL_ASSEMBLER_NAME_SET_P(function) || !DECL_NAME(function)
                           ? IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function))
                           : IDENTIFIER_POINTER(DECL_NAME(function));
    const char *dot = strchr(name, '.');
    auto found = dot ? selected_by_name.find(std::string(name, dot)) : selected_by_name.end();
    return found == selected_by_name.end() ? nullptr : found->second;
}

bool is_users_code(tree function) {
    return !DECL_ARTIFICIAL(function) || DECL_LAMBDA_FUNCTION_P(function) ||
           DECL_FUNCTION_VERSIONED(function);
}

static const Selected *add_selected(tree function, const Subject &subject,
                                    std::vector<Range> ranges) {
    selected.push_back(std::make_unique<Selected>(Selected{subject.mangled, std::move(ranges),
                                                           !TREE_PUBLIC(function), true,
                                                           is_users_code(function)}));
    selected_by_name.emplace(subject.mangled, selected.back().get());
    selected_origins.insert(DECL_UID(DECL_ORIGIN(function)));
    return selected.back().get();
}

// GCC writes the functions that hold the initializers of globals and members.
static bool holds_initializers(tree function) {
    const char *name = DECL_NAME(function) ? IDENTIFIER_POINTER(DECL_NAME(function)) : "";
    return mode_has_witnesses(user.mode) &&
           (DECL_CXX_CONSTRUCTOR_P(function) || starts_with(name, "__static_initialization") ||
            starts_with(name, "__tls_init"));
}

static const Selected *decide_by_initializers(tree function) {
    std::vector<Range> ranges;
    if (!was_marked(function))
        return nullptr;
    for (Line line : outlying_lines(function, {}))
        if (Range range = {line.source, line.number, line.number};
            is_selected_outside_functions(range))
            ranges.push_back(range);
    if (ranges.empty() && users_of_macros.count(DECL_SOURCE_LOCATION(function)))
        ranges.push_back(range_of(function));
    return ranges.empty() ? nullptr
                          : add_selected(function, subject_of(function), std::move(ranges));
}

static bool is_default(list_decision decision) {
    return !decision.line || starts_with(decision.rule, "default:");
}

static const Selected *decide(tree function) {
    Range range = range_of(function);
    if (!range.source)
        return nullptr;
    if (!is_users_code(function)) {
        if (const Selected *maker = selected_maker(function))
            return add_selected(function, subject_of(function), maker->ranges);
        if (!is_pgo())
            return holds_initializers(function) ? decide_by_initializers(function) : nullptr;
    }
    tree parent = decl_function_context(function);
    bool is_in_selected = parent && selection_of(parent);
    std::set<Line> outlying = outlying_lines(function, range);
    bool expands = (mode_has_witnesses(user.mode) && expands_selected_macro(function)) ||
                   users_of_macros.count(DECL_SOURCE_LOCATION(function));
    if (!range.source->may_be_selected && outlying.empty() && !is_in_selected && !expands &&
        !user.explain)
        return nullptr;

    Subject subject = subject_of(function);
    list_function described = subject.at(range);
    if (lookup_attribute("no_profile_instrument_function", DECL_ATTRIBUTES(function))) {
        settings_explain(&user, &described, false, "it has no_profile_instrument_function");
        return nullptr;
    }

    std::vector<Range> ranges = {range};
    bool has_listed_line = false;
    for (Line line : outlying) {
        list_decision decision = decide_quietly(subject, {line.source, line.number, line.number});
        if (decision.action != LIST_ALLOW)
            continue;
        has_listed_line |= starts_with(decision.rule, "line:");
        if (ranges.size() > 1 && ranges.back().contains({line.source, line.number - 1}))
            ranges.back().last++;
        else
            ranges.push_back({line.source, line.number, line.number});
    }

    if ((is_in_selected || has_listed_line) && decide_quietly(subject, range).action != LIST_ALLOW)
        settings_explain(&user, &described, true,
                         is_in_selected ? "it is defined inside a selected function"
                                        : "it has code on a listed line outside its definition");
    else if (list_decision own = decide_quietly(subject, range);
             expands && own.action != LIST_ALLOW && is_default(own))
        settings_explain(&user, &described, true, "it expands a selected macro");
    else if (settings_decide(&user, is_pgo() ? LIST_IR : LIST_FRONTEND, &described) != LIST_ALLOW)
        return nullptr;
    return add_selected(function, subject, std::move(ranges));
}

const Selected *selection_of(tree function) {
    auto [place, is_new] = decisions.emplace(DECL_UID(function), nullptr);
    if (is_new)
        place->second = decide(function);
    return place->second;
}

// A template has no mangled name, and that of a function in a class may still change.
static Subject early_subject(tree function) {
    return {lang_hooks.decl_printable_name(function, 1), ""};
}

// A function around this one is still being parsed.
static bool is_listed(tree function, unsigned last, bool may_mangle) {
    for (; function; function = decl_function_context(function), last = UINT_MAX) {
        Range range = range_of(function);
        range.last = std::max(range.last, may_mangle ? 0 : last);
        if (!range.source || !range.source->may_be_selected)
            continue;
        if (!user.list ||
            decide_quietly(may_mangle ? subject_of(function) : early_subject(function), range)
                    .action == LIST_ALLOW)
            return true;
    }
    return false;
}

bool is_listed_definition(tree function) {
    return is_listed(function, line_at(input_location).number, false);
}

bool parsed_code_may_be_selected() {
    static unsigned known_function;
    static bool is_known_listed;
    tree function = current_function_decl;
    if (function && DECL_UID(function) != std::exchange(known_function, DECL_UID(function)))
        is_known_listed = is_listed(function, UINT_MAX, false);
    if ((function && is_known_listed) || expands_selected_macro(NULL_TREE))
        return true;
    Line line = line_at(input_location);
    return is_selected_outside_functions({line.source, line.number, line.number});
}

// Whether it has code on a selected line outside its definition.
static bool has_selected_outlier(tree function) {
    Range own = is_users_code(function) ? range_of(function) : Range{};
    auto visit = [](tree *slot, int *goes_on, void *own) -> tree {
        *goes_on = !TYPE_P(*slot) && !DECL_P(*slot);
        tree field = TREE_CODE(*slot) == EXPR_STMT ? defaulted_member(*slot) : NULL_TREE;
        location_t location = field ? DECL_SOURCE_LOCATION(field) : EXPR_LOCATION(*slot);
        Line line = line_at(location);
        bool is_outside = line.source && line.source->may_be_selected &&
                          !static_cast<Range *>(own)->contains(line);
        return is_outside && !in_system_header_at(location) &&
                       is_selected_outside_functions({line.source, line.number, line.number})
                   ? *slot
                   : NULL_TREE;
    };
    return walk_tree_without_duplicates(&DECL_SAVED_TREE(function), visit, &own);
}

static tree find_selected_macro(tree *slot, int *goes_on, void *) {
    *goes_on = !TYPE_P(*slot) && !DECL_P(*slot);
    tree field = TREE_CODE(*slot) == EXPR_STMT ? defaulted_member(*slot) : NULL_TREE;
    if (field && walk_tree_without_duplicates(&DECL_INITIAL(field), find_selected_macro, nullptr))
        return field;
    return comes_from_selected_macro(EXPR_LOCATION(*slot)) ? *slot : NULL_TREE;
}

bool may_be_selected(tree function, bool may_mangle) {
    if (holds_initializers(function) && expands_selected_macro(NULL_TREE) &&
        walk_tree_without_duplicates(&DECL_SAVED_TREE(function), find_selected_macro, nullptr)) {
        users_of_macros.insert(DECL_SOURCE_LOCATION(function));
        return true;
    }
    if (!is_users_code(function))
        return holds_initializers(function) && has_selected_outlier(function);
    return is_listed(function, 0, may_mangle) || expands_selected_macro(function) ||
           (!DECL_IN_SYSTEM_HEADER(function) && !may_mangle && has_selected_outlier(function));
}

void note_definition(tree function) {
    if (TREE_CODE(function) != FUNCTION_DECL || !is_users_code(function) || is_pgo() ||
        DECL_IN_SYSTEM_HEADER(function))
        return;
    Range range = range_of(function);
    if (!range.source || !range.source->may_be_selected)
        return;
    // In C++ the end is not known yet, but the parser stands there.
    Line end = line_at(input_location);
    if (end.source == range.source && range.last == range.first)
        range.last = std::max(range.last, end.number);
    Definition definition = {early_subject(function), range};
    if (decide_quietly(definition.subject, range).action == LIST_ALLOW)
        definitions.push_back(definition);
}

static void index_selected_lines() {
    std::vector<Range> all;
    for (const auto &function : selected)
        all.insert(all.end(), function->ranges.begin(), function->ranges.end());
    std::sort(all.begin(), all.end(),
              [](const Range &a, const Range &b) { return a.first < b.first; });
    for (const Range &range : all) {
        std::vector<Range> &ranges = selected_lines[range.source];
        if (!ranges.empty() && range.first <= ranges.back().last)
            ranges.back().last = std::max(ranges.back().last, range.last);
        else
            ranges.push_back(range);
    }
}

bool finish_selection() {
    bool any = false;
    for_each_body([&](cgraph_node *node) { any |= selection_of(node->decl) != nullptr; });
    index_selected_lines();
    std::set<Line> seen;
    for (const Definition &unused : definitions) {
        Line first = {unused.range.source, unused.range.first};
        if (!is_selected_line(first) && seen.insert(first).second)
            selected.push_back(std::make_unique<Selected>(
                Selected{unused.subject.mangled, {unused.range}, false, false, true}));
    }
    return any;
}

const std::vector<std::unique_ptr<Selected>> &selected_functions() {
    return selected;
}

bool is_selected_line(Line line) {
    auto found = selected_lines.find(line.source);
    if (found == selected_lines.end())
        return false;
    const std::vector<Range> &ranges = found->second;
    auto range = std::partition_point(ranges.begin(), ranges.end(),
                                      [&](const Range &each) { return each.last < line.number; });
    return range != ranges.end() && range->contains(line);
}

static bool holds_selected_function(tree block) {
    for (; block; block = BLOCK_CHAIN(block)) {
        tree origin = BLOCK_ABSTRACT_ORIGIN(block);
        if (origin && TREE_CODE(origin) == FUNCTION_DECL &&
            selected_origins.count(DECL_UID(origin)))
            return true;
        if (holds_selected_function(BLOCK_SUBBLOCKS(block)))
            return true;
    }
    return false;
}

bool needs_counters() {
    tree function = current_function_decl;
    if (selection_of(function))
        return true;
    tree outermost = DECL_INITIAL(function);
    bool needed = outermost && TREE_CODE(outermost) == BLOCK && holds_selected_function(outermost);
    Range own = range_of(function);
    // Scopes are pruned, and differently with -g; a profile must not depend on that.
    if (!needed || is_pgo()) {
        needed = false;
        for_each_statement([&](gimple_stmt_iterator &at) {
            if (needed || (is_pgo() && is_gimple_debug(gsi_stmt(at))))
                return;
            Line line = line_at(gimple_location(gsi_stmt(at)));
            needed = !own.contains(line) && is_selected_line(line);
        });
    }
    if (needed && user.explain && own.source) {
        Subject subject = subject_of(function);
        list_function described = subject.at(own);
        settings_explain(&user, &described, true, "selected code was inlined into it");
    }
    return needed;
}

} // namespace profctl

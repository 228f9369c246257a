// From a function to the rules that match it, and the one that decides.
//
// Several rules may match, and their order in the list means nothing. Each has a rank, from the
// table of prefixes in parse.c, and the lowest wins. With `src:parser/*` and `!fun:*_dump`, both
// match tree_dump() in parser/tree.c, and `!fun` decides.
#include "format/affix.h"
#include "select/memory.h"
#include "select/path.h"
#include "select/rules.h"

#include <limits.h>

// Where the parameters start: "ns::f(int) const &" has them, and "f(int)::x" has none.
static const char *parameters_of(const char *demangled) {
    const char *close = strrchr(demangled, ')');
    if (!close || strpbrk(close, ":>"))
        return NULL;
    for (int depth = 0; close > demangled; close--)
        if ((depth += (*close == ')') - (*close == '(')) == 0)
            return close;
    return NULL;
}

// Only a template has its return type in its name, up to the last space outside any brackets.
static const char *after_return_type(const char *name) {
    const char *start = name;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        bool starts_word = at == name || at[-1] == ' ' || at[-1] == ':';
        if (depth == 0 && starts_word && starts_with(at, "operator") && at[8] &&
            strchr(" ()[<>=!+-*/%^&|~,\"", at[8]))
            break;
        depth += (strchr("<([{", *at) != NULL) - (strchr(">)]}", *at) != NULL);
        if (depth == 0 && *at == ' ' && !starts_with(at, " const::"))
            start = at + 1;
    }
    return start;
}

static void names_search(const struct list *list, const struct list_function *function,
                         rule_visitor *visit, void *context) {
    if (!list->names.count)
        return;
    if (function->mangled)
        patterns_search(&list->names, function->mangled, visit, context);
    if (!function->demangled)
        return;
    patterns_search(&list->names, function->demangled, visit, context);
    const char *parameters = parameters_of(function->demangled);
    if (!parameters)
        return;
    char *name = select_allocated(strndup(function->demangled, parameters - function->demangled));
    patterns_search(&list->names, after_return_type(name), visit, context);
    free(name);
}

void files_search(const struct list *list, const char *spelling, const char *path,
                  rule_visitor *visit, void *context) {
    const char *names[] = {spelling, path, path ? path_below(path, list->root) : NULL};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i])
            patterns_search(&list->files, names[i], visit, context);
}

void rules_search(const struct list *list, const struct list_function *function,
                  rule_visitor *visit, void *context) {
    names_search(list, function, visit, context);
    files_search(list, function->spelling, function->path, visit, context);
    unsigned first = function->first_line, last = function->last_line;
    if (function->path && first)
        ranges_search(list, function->path, first, last > first ? last : first, visit, context);
}

struct contest {
    const struct list *list;
    const struct rule *winners[SECTION_COUNT];
};

static void compete(size_t index, void *context) {
    struct contest *contest = context;
    const struct rule *rule = &contest->list->rules[index];
    for (int section = 0; section < SECTION_COUNT; section++) {
        const struct rule *winner = contest->winners[section];
        if (rule->sections >> section & 1 &&
            (!winner || rule->rank < winner->rank || (rule->rank == winner->rank && rule < winner)))
            contest->winners[section] = rule;
    }
}

static struct list_decision outcome(const struct contest *contest, enum list_section section) {
    const struct rule *winner = contest->winners[section];
    if (!winner)
        return contest->list->defaults[section];
    return (struct list_decision){winner->shown.action, winner->shown.line, winner->shown.text};
}

struct list_decision list_decide(const struct list *list, enum list_section section,
                                 const struct list_function *function) {
    struct contest contest = {.list = list};
    rules_search(list, function, compete, &contest);
    return outcome(&contest, section);
}

bool list_decided_by_default(struct list_decision decision) {
    return !decision.line || starts_with(decision.rule, "default:");
}

bool list_may_select_file(const struct list *list, const char *spelling, const char *path) {
    if (list->sections_allowing_names)
        return true;
    struct contest by_file = {.list = list}, by_line = {.list = list};
    files_search(list, spelling, path, compete, &by_file);
    if (path)
        ranges_search(list, path, 1, UINT_MAX, compete, &by_line);
    for (int section = 0; section < SECTION_COUNT; section++)
        if (outcome(&by_file, section).action == LIST_ALLOW ||
            (by_line.winners[section] && outcome(&by_line, section).action == LIST_ALLOW))
            return true;
    return false;
}

static void mark(size_t rule, void *matched) {
    ((bool *)matched)[rule] = true;
}

void list_mark_matches(const struct list *list, const struct list_function *function,
                       bool *matched) {
    rules_search(list, function, mark, matched);
}

size_t list_rule_count(const struct list *list) {
    return list->rule_count;
}

const struct list_rule *list_rule(const struct list *list, size_t index) {
    return &list->rules[index].shown;
}

#include "cli/verdict/unused_rules.h"

#include "cli/base/demangle.h"
#include "cli/verdict/functions.h"

#include <fts.h>

static void mark_unit(const struct list *list, const struct record *unit, bool *matched) {
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct record_function *function = &unit->functions[i];
        const struct record_file *file = &unit->files[function->file];
        char *demangled = symbol_demangle(function->name);
        list_mark_matches(list,
                          &(struct list_function){function->name, demangled, file->spelling,
                                                  file->path, function->first_line,
                                                  function->last_line},
                          matched);
        free(demangled);
    }
}

// A rule that skips leaves no trace in the units when it works. One for files can be tried on the
// tree instead, unless it points out of the tree.
static bool is_tried_on_tree(const struct list_rule *rule, bool compiled) {
    return (compiled ? rule->action != LIST_ALLOW && rule->subject == LIST_FILES
                     : rule->subject != LIST_NAMES) &&
           !strstr(rule->text, "/usr/") && !strstr(rule->text, "c++") && !strstr(rule->text, "../");
}

static void mark_file(const struct list *list, const char *path, bool *matched) {
    struct list_function whole = {
        .spelling = lbasename(path), .path = path, .first_line = 1, .last_line = UINT32_MAX};
    list_mark_matches(list, &whole, matched);
}

static void mark_tree(const struct evidence *evidence, bool *matched) {
    const struct list *list = evidence->selection.list;
    ARRAY_EACH (step, &evidence->results.steps)
        ARRAY_EACH (source, &step->sources)
            mark_file(list, *source, matched);
    char *roots[] = {evidence->selection.root, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (equal(entry->fts_name, ".git"))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            mark_file(list, entry->fts_path, matched);
    }
    if (walk)
        fts_close(walk);
}

void warn_of_unused_rules(const struct evidence *evidence, bool compiled, struct verdict *verdict) {
    const struct list *list = evidence->selection.list;
    size_t count = list_rule_count(list);
    bool *in_units = xcalloc(count + 1, sizeof *in_units), *in_tree = NULL;
    ARRAY_EACH (unit, &evidence->results.units)
        mark_unit(list, unit, in_units);
    for (size_t i = 0; i < count; i++) {
        const struct list_rule *rule = list_rule(list, i);
        if (in_units[i] || rule->subject == LIST_DEFAULT || rule->why_ignored)
            continue;
        bool on_tree = is_tried_on_tree(rule, compiled);
        if (on_tree && !in_tree)
            mark_tree(evidence, in_tree = xcalloc(count, sizeof *in_tree));
        if (on_tree ? !in_tree[i] : compiled && rule->action == LIST_ALLOW)
            verdict_add_problem(verdict, SEVERITY_WARNING, "unused_rule", NULL,
                                "%s:%u: '%s' matched nothing", evidence->selection.list_name,
                                rule->line, rule->text);
    }
    free(in_units);
    free(in_tree);
}

#include "cli/warm/unclear_rules.h"

#include "cli/store/backdate.h"
#include "cli/warm/targets.h"
#include "intercept/backdate.h"

void unclear_rules_add(struct unclear_rules *rules, struct unclear_rule rule) {
    strings_sort_unique(&rule.files);
    if (rule.files.count)
        ARRAY_ADD(rules, rule);
    else
        free(rule.target);
}

void unclear_rules_explain(struct unclear_rules *rules, const struct strings *files) {
    ARRAY_EACH (file, files)
        *map_place_text(&rules->explained, *file) = rules;
}

static void backdate_stamp(const struct unclear_rules *rules, const struct unclear_rule *rule,
                           const struct map *compiled, const char *dir) {
    bool has_compiled = false;
    ARRAY_EACH (file, &rule->files)
        has_compiled |= map_get_text(compiled, *file) && !map_get_text(&rules->explained, *file);
    if (!has_compiled)
        return;
    free(backdate_create(dir, rule->target, &rule->files, NULL));
    target_save(dir, rule->target, &rule->files);
}

// The report fails for such a file. This adds the likely cause.
static bool tell_if_skipped(const struct unclear_rule *rule, const struct map *compiled) {
    ARRAY_EACH (file, &rule->files) {
        struct timespec changed;
        if (map_get_text(compiled, *file) || !time_on_disk(*file, &changed) ||
            is_later(changed, rule->time))
            continue;
        notify("cannot tell whether the rule for %s compiles %s, so it was not run again\n"
               "if it does, remove that target",
               rule->target, *file);
        return true;
    }
    return false;
}

void unclear_rules_settle(struct unclear_rules *rules, const char *dir, bool succeeded) {
    struct steps steps = {0};
    struct map compiled = {0};
    if (rules->count)
        steps_load(dir, &steps, NULL);
    ARRAY_EACH (step, &steps)
        ARRAY_EACH (file, &step->files)
            *map_place_text(&compiled, *file) = step;
    bool has_told = !succeeded;
    ARRAY_EACH (rule, rules) {
        if (rule->is_new && rule->is_empty)
            backdate_stamp(rules, rule, &compiled, dir);
        has_told = has_told || (!rule->is_new && tell_if_skipped(rule, &compiled));
        free(rule->target);
        strings_free(&rule->files);
    }
    ARRAY_FREE(rules);
    map_free(&rules->explained, NULL);
    map_free(&compiled, NULL);
    steps_free(&steps);
}

#include "cli/warm/rules.h"

#include "intercept/names.h"

struct rule *rules_add(struct rules *rules) {
    return *ARRAY_ADD(&rules->all, xcalloc(1, sizeof(struct rule)));
}

void rule_free(struct rule *rule) {
    strings_free(&rule->inputs);
    free(rule->command);
    free(rule->first_target);
}

void rules_free(struct rules *rules) {
    ARRAY_EACH (rule, &rules->all) {
        rule_free(*rule);
        free(*rule);
    }
    ARRAY_FREE(&rules->all);
    map_free(&rules->by_target, NULL);
    free(rules->ninja_log);
    *rules = (struct rules){0};
}

// A word that starts with "./" is a program of the project's own, whatever its name.
static bool has_call(const char *command, bool (*names_program)(const char *path)) {
    static const char *const makes_no_code[] = {
        "-E", "-M", "-MM", "-fsyntax-only", "--analyze", "--version", "-dumpversion", NULL};
    char *text = xstrdup(command), *calls = text;
    bool found = false;
    for (char *words; !found && (words = strsep(&calls, "\n;&|`"));) {
        bool is_idle = false;
        for (char *word; (word = strsep(&words, " \t\"'()@"));) {
            found |= !starts_with(word, "./") && names_program(word);
            is_idle |= name_index(makes_no_code, word) >= 0;
        }
        found &= !is_idle;
    }
    free(text);
    return found;
}

bool command_compiles(const char *command) {
    return has_call(command, names_compiler);
}

bool command_builds(const char *command) {
    return has_call(command, names_make) || has_call(command, names_ninja);
}

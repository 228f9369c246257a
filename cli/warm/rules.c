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

void join_continued_lines(char *text) {
    while ((text = strstr(text, "\\\n")))
        memset(text, ' ', 2);
}

// What may stand before the program in a call: `if X=1 ccache gcc`, `sh libtool --mode=link gcc`.
static bool leads_call(const char *word) {
    static const char *const leaders[] = {"if",      "then", "else", "do",    "{",
                                          "!",       "env",  "exec", "time",  "nice",
                                          "libtool", "sh",   "bash", "cmake", NULL};
    return !*word || *word == '-' || strchr(word, '=') || names_wrapper(word) ||
           name_index(leaders, name_of(word)) >= 0;
}

static bool has_call(const char *command, bool (*is_wanted)(const char *program)) {
    static const char *const makes_no_code[] = {
        "-E", "-M", "-MM", "-fsyntax-only", "--analyze", "--version", "-dumpversion", NULL};
    char *text = xstrdup(command), *calls = text;
    join_continued_lines(text);
    bool found = false;
    for (char *words; !found && (words = strsep(&calls, "\n;&|`"));) {
        words += strspn(words, " \t@+-");
        const char *program = NULL;
        for (char *word; (word = strsep(&words, " \t\"'()@"));) {
            if (program) {
                found &= name_index(makes_no_code, word) < 0;
            } else if (!leads_call(word)) {
                program = word;
                found = is_wanted(program);
            }
        }
    }
    free(text);
    return found;
}

// One in the current directory is the project's own, whatever its name.
static bool is_compiler(const char *program) {
    static const char *const variables[] = {"CC", "CXX", "FC", "{CC}", "{CXX}", "{FC}", NULL};
    return *program == '$' ? name_index(variables, program + strspn(program, "$")) >= 0
                           : !starts_with(program, "./") && names_compiler(program);
}

bool command_compiles(const char *command) {
    return has_call(command, is_compiler);
}

bool command_builds(const char *command) {
    return has_call(command, names_make) || has_call(command, names_ninja);
}

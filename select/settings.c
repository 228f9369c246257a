#include "select/settings.h"

#include "format/affix.h"
#include "format/triple.h"
#include "select/memory.h"
#include "select/path.h"

#include <sys/stat.h>

const char *const hook_names[] = {"auto", "always", "never", NULL};
const char *const mode_names[] = {"count", "hit", "pgo", "use", "probe", "filter", NULL};

enum key {
    KEY_LIST,
    KEY_ROOT,
    KEY_HOOK,
    KEY_SECTION,
    KEY_EXPLAIN,
    KEY_MODE,
    KEY_DIR,
    KEY_DIGEST,
    KEY_TRAINED,
    KEY_IGNORELIST
};
const char *const setting_keys[] = {"list", "root",   "hook",    "section",    "explain", "mode",
                                    "dir",  "digest", "trained", "ignorelist", NULL};

// Each word for no is followed by its word for yes.
static const char *const switch_words[] = {"0",    "1",   "no", "yes", "false",
                                           "true", "off", "on", NULL};

// Returns what is wrong, or NULL.
static char *choose(const char *what, const char *const *names, const char *name, int *index) {
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], name) == 0) {
            *index = i;
            return NULL;
        }
    }
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fprintf(out, "%s must be ", what);
    for (int i = 0; names[i]; i++)
        fprintf(out, "%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
    fprintf(out, ", not '%s'", name);
    return text_stream_close(&stream);
}

static char *replace(char **field, const char *value) {
    free(*field);
    *field = select_allocated(strdup(value));
    return NULL;
}

// The name is written into assembly as it is.
static bool is_section_name(const char *name) {
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.")];
}

static char *set(struct settings *settings, enum key key, const char *value) {
    int index = 0;
    char *fault = NULL;
    switch (key) {
    case KEY_LIST:
        return replace(&settings->list_path, value);
    case KEY_ROOT:
        return replace(&settings->root, value);
    case KEY_DIR:
        return replace(&settings->results_dir, value);
    case KEY_TRAINED:
        return replace(&settings->trained_path, value);
    case KEY_IGNORELIST:
        return replace(&settings->ignorelist_path, value);
    case KEY_DIGEST:
        return replace(&settings->digest, value);
    case KEY_SECTION:
        if (!is_section_name(value))
            return select_format("section must be made of letters, digits, '_' and '.', not '%s'",
                                 value);
        return replace(&settings->section, value);
    case KEY_HOOK:
        fault = choose("hook", hook_names, value, &index);
        settings->hook = index;
        settings->hook_given = true;
        break;
    case KEY_MODE:
        fault = choose("mode", mode_names, value, &index);
        settings->mode = index;
        break;
    case KEY_EXPLAIN:
        fault = choose("explain", switch_words, value, &index);
        settings->explain = index % 2;
        break;
    }
    return fault;
}

char *settings_set(struct settings *settings, const char *key, const char *value) {
    int index = 0;
    char *fault = choose("an option", setting_keys, key, &index);
    if (fault)
        return fault;
    if ((!value || !*value) && index != KEY_EXPLAIN)
        return select_format("%s needs a value", key);
    settings->given |= 1U << index;
    return set(settings, index, value && *value ? value : "1");
}

static char *set_from_environment(struct settings *settings, enum key key) {
    char *variable = select_format("PROFCTL_%s", setting_keys[key]);
    for (char *at = variable; *at; at++)
        *at = *at >= 'a' ? *at - 'a' + 'A' : *at;
    const char *value = getenv(variable);
    char *cause = value && *value ? set(settings, key, value) : NULL;
    char *fault = cause ? select_format("%s: %s", variable, cause) : NULL;
    free(cause);
    free(variable);
    return fault;
}

char *settings_finish(struct settings *settings) {
    char *fault = NULL;
    for (int key = 0; setting_keys[key] && !fault; key++)
        if (!(settings->given >> key & 1))
            fault = set_from_environment(settings, key);
    if (fault)
        return fault;

    char *root = path_canonical(settings->root ? settings->root : ".", NULL);
    struct stat status;
    if (stat(root, &status) == 0 && !S_ISDIR(status.st_mode))
        fault = select_format("root must be a directory, and %s is not", root);
    free(settings->root);
    settings->root = root;
    if (!fault && settings->list_path)
        settings->list = list_load(settings->list_path, root, &fault);
    if (!fault && settings->ignorelist_path && settings->mode != MODE_FILTER)
        fault = select_format("ignorelist works only with mode=filter");
    if (!fault && settings->ignorelist_path)
        settings->ignorelist = ignorelist_load(settings->ignorelist_path, &fault);
    return fault;
}

char *settings_set_target(struct settings *settings, const char *triple) {
    settings->is_firmware =
        triple_is_bare_metal(triple) &&
        (settings->hook_given || settings->section || mode_has_witnesses(settings->mode));
    if (!settings->is_firmware)
        return NULL;
    settings->hook = HOOK_NEVER;
    free(settings->results_dir);
    settings->results_dir = NULL;
    return settings->mode == MODE_PGO
               ? select_format("profctl cannot train for PGO on %s, a bare-metal target", triple)
               : NULL;
}

struct list_decision settings_decide_quietly(const struct settings *settings,
                                             enum list_section section,
                                             const struct list_function *function) {
    return settings->list ? list_decide(settings->list, section, function)
                          : (struct list_decision){LIST_ALLOW, 0, "there is no list"};
}

static void explain_decision(const struct settings *settings, const struct list_function *function,
                             struct list_decision decision) {
    if (!settings->explain)
        return;
    char *reason = decision.line ? select_format("%s:%u: %s", settings->list_path, decision.line,
                                                 decision.rule)
                                 : select_format("%s", decision.rule);
    settings_explain(settings, function, decision.action == LIST_ALLOW, reason);
    free(reason);
}

enum list_action settings_decide(const struct settings *settings, enum list_section section,
                                 const struct list_function *function) {
    struct list_decision decision = settings_decide_quietly(settings, section, function);
    explain_decision(settings, function, decision);
    return decision.action;
}

void settings_explain_filter(const struct settings *settings, const struct list_function *function,
                             struct list_decision decision, const struct ignored *ignored) {
    if (decision.action != LIST_ALLOW || !ignored || !ignored->sanitizers) {
        explain_decision(settings, function, decision);
    } else if (settings->explain) {
        bool keeps_some = ignored->sanitizers != ignored->asked;
        char *reason = select_format("%s%s:%u: %s", keeps_some ? "in part; " : "",
                                     settings->ignorelist_path, ignored->line, ignored->rule);
        settings_explain(settings, function, keeps_some, reason);
        free(reason);
    }
}

bool settings_select_lines(const struct settings *settings, struct list_function lines,
                           bool is_main_file) {
    if (!settings->list)
        return true;
    lines.mangled = "";
    lines.demangled = NULL;
    struct list_decision decision = list_decide(settings->list, LIST_FRONTEND, &lines);
    return decision.action == LIST_ALLOW &&
           (is_main_file || !decision.line || starts_with(decision.rule, "line:") ||
            starts_with(decision.rule, "default:"));
}

void settings_explain(const struct settings *settings, const struct list_function *function,
                      bool instrumented, const char *reason) {
    if (!settings->explain)
        return;
    const char *file = function->path ? path_below(function->path, settings->root) : NULL;
    file = file ? file : function->path ? function->path : function->spelling;
    fprintf(stderr, "profctl: %s:%u: %s: %s (%s)\n", file ? file : "<unknown>",
            function->first_line, function->demangled ? function->demangled : function->mangled,
            instrumented ? "instrumented" : "skipped", reason);
}

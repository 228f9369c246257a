// From the text of a list to its rules.
#include "format/affix.h"
#include "select/glob.h"
#include "select/memory.h"
#include "select/path.h"
#include "select/rules.h"

const char *const list_section_names[SECTION_COUNT] = {"clang", "llvm", "csllvm"};
const char *const list_action_names[ACTION_COUNT] = {"allow", "skip", "forbid"};

// In the order of their precedence. Within one prefix: =allow, =skip, =forbid, no action.
static const struct prefix {
    const char *name;
    enum list_subject subject;
    enum list_action action;
    bool takes_action;
} prefixes[] = {
    {"function", LIST_NAMES, LIST_ALLOW, true}, {"!fun", LIST_NAMES, LIST_FORBID, false},
    {"fun", LIST_NAMES, LIST_ALLOW, false},     {"line", LIST_LINES, LIST_ALLOW, true},
    {"source", LIST_FILES, LIST_ALLOW, true},   {"!src", LIST_FILES, LIST_FORBID, false},
    {"src", LIST_FILES, LIST_ALLOW, false},     {"default", LIST_DEFAULT, LIST_ALLOW, false},
};

struct parser {
    struct list *list;
    unsigned line;
    unsigned sections;
    struct pattern_reader reader;
    bool has_fun_or_src, has_line_to_allow;
};

// Lets "./src/*" and a path through a symbolic link match the canonical name of a file.
static void add_canonical_form(struct patterns *patterns, const char *glob, size_t rule,
                               const void *context) {
    const struct list *list = context;
    char *plain = select_allocated(malloc(strlen(glob) + 1));
    const char *wild = glob_take_plain(glob, plain);
    const char *slash = strrchr(plain, '/');
    size_t length = !*wild ? strlen(plain) : slash ? (size_t)(slash - plain) : 0;
    char *spelled = select_allocated(strndup(plain, length));
    char *canonical = length ? path_canonical_from(spelled, list->root) : NULL;
    const char *below = canonical ? path_below(canonical, list->root) : NULL;
    if (canonical && strcmp(spelled, canonical) != 0 && !(below && strcmp(spelled, below) == 0)) {
        char *start = select_format("%s%s", canonical[1] ? canonical : "", plain + length);
        char *escaped = glob_escape(start);
        patterns_add_glob(patterns, select_format("%s%s", escaped, wild), rule);
        free(escaped);
        free(start);
    }
    free(canonical);
    free(spelled);
    free(plain);
}

static struct pattern_reader *reader_for(struct parser *parser, const struct patterns *patterns) {
    bool has_paths = patterns == &parser->list->files || patterns == &parser->list->range_globs;
    parser->reader.add_other_forms = has_paths ? add_canonical_form : NULL;
    return &parser->reader;
}

static char *add_pattern(struct parser *parser, struct patterns *patterns, const char *pattern,
                         size_t rule) {
    return patterns_add_written(patterns, reader_for(parser, patterns), pattern, rule);
}

// Section names and the word after default: are patterns too. Sets a bit for each word matched.
static char *match_words(struct parser *parser, const char *pattern, const char *const *words,
                         int word_count, unsigned *bits) {
    struct patterns patterns = {0};
    char *fault = add_pattern(parser, &patterns, pattern, 0);
    patterns_index(&patterns);
    *bits = 0;
    for (int i = 0; i < word_count; i++)
        *bits |= (unsigned)patterns_match(&patterns, words[i]) << i;
    patterns_free(&patterns);
    return fault;
}

static char *parse_section(struct parser *parser, char *line) {
    char *last = line + strlen(line) - 1;
    if (*last != ']')
        return select_format("the section name '%.200s' has no closing ']'", line);
    *last = 0;
    return match_words(parser, line + 1, list_section_names, SECTION_COUNT, &parser->sections);
}

// Cuts off a final "=word". Any other = belongs to the pattern, as in operator==(*).
static const char *cut_action(char *pattern) {
    char *sign = strrchr(pattern, '=');
    if (!sign || sign[1 + strspn(sign + 1, "abcdefghijklmnopqrstuvwxyz"
                                           "ABCDEFGHIJKLMNOPQRSTUVWXYZ_- ")])
        return "";
    size_t backslashes = 0;
    while (sign - backslashes > pattern && *(sign - backslashes - 1) == '\\')
        backslashes++;
    if (backslashes % 2)
        return "";
    *sign = 0;
    return sign + 1;
}

static void apply_action(struct rule *rule, const struct prefix *prefix, const char *word) {
    int action = 0;
    while (action < ACTION_COUNT && strcmp(word, list_action_names[action]) != 0)
        action++;
    rule->rank = (prefix - prefixes) * (ACTION_COUNT + 1) + action;
    if (*word && !prefix->takes_action)
        rule->shown.why_ignored = "only function:, source: and line: take an action after '='";
    else if (*word && action == ACTION_COUNT)
        rule->shown.why_ignored = "the action after '=' must be allow, skip or forbid";
    else if (*word)
        rule->shown.action = action;
    else if (prefix->subject == LIST_LINES)
        rule->rank -= ACTION_COUNT;
}

static char *parse_default(struct parser *parser, struct rule *rule, const char *pattern) {
    unsigned actions;
    char *fault = match_words(parser, pattern, list_action_names, ACTION_COUNT, &actions);
    if (fault)
        return fault;
    if (!actions)
        return select_format("the default must be allow, skip or forbid, not '%.200s'", pattern);
    rule->shown.action = __builtin_ctz(actions);
    return NULL;
}

static char *parse_lines(struct parser *parser, const struct rule *rule, const char *text) {
    struct list *list = parser->list;
    if (rule->shown.why_ignored)
        return select_format("%s", rule->shown.why_ignored);
    parser->has_line_to_allow |= rule->shown.action == LIST_ALLOW;
    char *glob = NULL;
    char *fault = ranges_parse(list, text, &glob);
    if (glob && !fault)
        fault = patterns_add_alternatives(
            &list->range_globs, reader_for(parser, &list->range_globs), glob, rule - list->rules);
    free(glob);
    return fault;
}

static char *parse_pattern(struct parser *parser, struct rule *rule, const char *pattern) {
    struct list *list = parser->list;
    switch (rule->shown.subject) {
    case LIST_NAMES:
        *APPEND(list->name_rules, list->name_rule_count) = rule - list->rules;
        return add_pattern(parser, &list->names, pattern, rule - list->rules);
    case LIST_FILES:
        return add_pattern(parser, &list->files, pattern, rule - list->rules);
    case LIST_LINES:
        return parse_lines(parser, rule, pattern);
    default:
        return parse_default(parser, rule, pattern);
    }
}

static const struct prefix *prefix_named(const char *name, size_t length) {
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(prefixes[i].name, name, length) == 0 && !prefixes[i].name[length])
            return &prefixes[i];
    return NULL;
}

static char *parse_rule(struct parser *parser, const char *line) {
    const char *colon = strchr(line, ':');
    if (!colon)
        return select_format("'%.200s' is not a rule, such as fun:NAME or src:PATH", line);
    const struct prefix *prefix = prefix_named(line, colon - line);
    if (!prefix)
        return select_format("unknown prefix '%.*s'; the prefixes are fun, !fun, function, src, "
                             "!src, source, line and default",
                             colon - line < 200 ? (int)(colon - line) : 200, line);
    parser->has_fun_or_src |= strcmp(prefix->name, "fun") == 0 || strcmp(prefix->name, "src") == 0;

    struct rule *rule = APPEND(parser->list->rules, parser->list->rule_count);
    *rule = (struct rule){.shown = {parser->line, line, prefix->subject, prefix->action, NULL}};
    char *pattern = select_allocated(strdup(colon + 1));
    apply_action(rule, prefix, cut_action(pattern));
    char *fault = parse_pattern(parser, rule, pattern);
    free(pattern);
    if (!parser->sections)
        rule->shown.why_ignored = "its section is none of [clang], [llvm] and [csllvm]";
    rule->sections = rule->shown.why_ignored ? 0 : parser->sections;
    return fault;
}

static char *parse_line(char *line, unsigned number, void *context) {
    struct parser *parser = context;
    parser->line = number;
    if (number == 1 && strcmp(line, VERSION_1_HEADER) == 0)
        parser->list->uses_expressions = parser->reader.uses_expressions = true;
    if (!*line || *line == '#')
        return NULL;
    return *line == '[' ? parse_section(parser, line) : parse_rule(parser, line);
}

static struct list_decision implicit_default(const struct parser *parser) {
    if (parser->has_fun_or_src)
        return (struct list_decision){LIST_FORBID, 0, "no rule matches"};
    if (parser->has_line_to_allow)
        return (struct list_decision){LIST_SKIP, 0, "no rule matches"};
    if (!parser->list->rule_count)
        return (struct list_decision){LIST_SKIP, 0, "the list has no rule"};
    return (struct list_decision){LIST_ALLOW, 0, "no rule excludes it"};
}

static void finish(const struct parser *parser) {
    struct list *list = parser->list;
    for (int section = 0; section < SECTION_COUNT; section++) {
        struct list_decision *chosen = &list->defaults[section];
        *chosen = implicit_default(parser);
        for (size_t i = 0; i < list->rule_count; i++) {
            const struct list_rule *rule = &list->rules[i].shown;
            if (!(list->rules[i].sections >> section & 1))
                continue;
            if (rule->subject == LIST_DEFAULT && (!chosen->line || rule->action < chosen->action))
                *chosen = (struct list_decision){rule->action, rule->line, rule->text};
            if (rule->subject == LIST_NAMES && rule->action == LIST_ALLOW)
                list->sections_allowing_names |= 1U << section;
        }
    }
    patterns_index(&list->names);
    patterns_index(&list->files);
    patterns_index(&list->range_globs);
    ranges_index(list);
}

struct list *list_parse(const char *name, const char *text, size_t size, const char *root,
                        char **message) {
    struct list *list = select_allocated(calloc(1, sizeof *list));
    list->root = select_allocated(strdup(root));
    struct parser parser = {.list = list, .sections = ALL_SECTIONS, .reader = {.context = list}};
    char *fault = list_text_visit(name, text, size, &list->text, parse_line, &parser);
    if (fault) {
        *message = fault;
        list_free(list);
        return NULL;
    }
    finish(&parser);
    return list;
}

struct list *list_load(const char *path, const char *root, char **message) {
    size_t size;
    char *text = list_text_read("list", path, &size, message);
    char *canonical_root = path_canonical(root ? root : ".", NULL);
    struct list *list = text ? list_parse(path, text, size, canonical_root, message) : NULL;
    free(canonical_root);
    free(text);
    return list;
}

void list_free(struct list *list) {
    if (!list)
        return;
    for (size_t i = 0; i < list->rule_count; i++)
        free(list->rules[i].path);
    patterns_free(&list->range_globs);
    free(list->ranges);
    patterns_free(&list->names);
    patterns_free(&list->files);
    free(list->name_rules);
    free(list->rules);
    free(list->text);
    free(list->root);
    free(list);
}

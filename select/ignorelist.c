#include "select/ignorelist.h"

#include "select/list_text.h"
#include "select/memory.h"
#include "select/patterns.h"

static const char *const prefix_names[IGNORE_PREFIX_COUNT] = {
    "fun:", "src:", "mainfile:", "global:", "type:"};

struct ignore_rule {
    unsigned line;
    const char *text;
    sanitizer_set sanitizers;
    enum ignore_prefix prefix;
    enum ignore_category category;
    bool is_exception; // =sanitize, which takes back the earlier rules of its prefix
};

struct ignorelist {
    char *text; // with a NUL after each line
    char *clean_text;
    struct ignore_rule *rules;
    size_t rule_count;
    struct patterns patterns[IGNORE_PREFIX_COUNT];
};

struct ignore_parser {
    struct ignorelist *list;
    struct pattern_reader reader;
    sanitizer_set section;
    FILE *clean_text;
};

static bool matches_section(const char *name, void *patterns) {
    return patterns_match(patterns, name);
}

static char *parse_section(struct ignore_parser *parser, const char *line) {
    size_t length = strlen(line);
    if (line[length - 1] != ']')
        return select_format("the section name '%.200s' has no closing ']'", line);
    char *pattern = select_allocated(strndup(line + 1, length - 2));
    struct patterns patterns = {0};
    char *fault = patterns_add_written(&patterns, &parser->reader, pattern, 0);
    patterns_index(&patterns);
    parser->section = sanitizers_accepted(matches_section, &patterns);
    patterns_free(&patterns);
    free(pattern);
    return fault;
}

// Other tools read the same files, so clang passes over a prefix or a category that it does not
// know.
static char *parse_rule(struct ignore_parser *parser, const char *line, unsigned number) {
    struct ignorelist *list = parser->list;
    const char *colon = strchr(line, ':');
    if (!colon)
        return select_format("'%.200s' is not a rule, such as fun:NAME or src:PATH", line);
    const char *start = colon + 1;
    int prefix = 0;
    while (prefix < IGNORE_PREFIX_COUNT && strncmp(line, prefix_names[prefix], start - line) != 0)
        prefix++;
    size_t length = strcspn(start, "=");
    const char *category = start + length + (start[length] == '=');
    bool is_init = strcmp(category, "init") == 0, is_exception = strcmp(category, "sanitize") == 0;
    if (prefix == IGNORE_PREFIX_COUNT || (*category && !is_init && !is_exception))
        return NULL;
    *APPEND(list->rules, list->rule_count) = (struct ignore_rule){
        number, line, parser->section, prefix, is_init ? IGNORE_INIT : IGNORE_WHOLLY, is_exception};
    char *pattern = select_allocated(strndup(start, length));
    char *fault = patterns_add_written(&list->patterns[prefix], &parser->reader, pattern,
                                       list->rule_count - 1);
    free(pattern);
    return fault;
}

static char *parse_line(char *line, unsigned number, void *context) {
    struct ignore_parser *parser = context;
    fprintf(parser->clean_text, "%s\n", line);
    if (number == 1 && strcmp(line, VERSION_1_HEADER) == 0)
        parser->reader.uses_expressions = true;
    if (!*line || *line == '#')
        return NULL;
    return *line == '[' ? parse_section(parser, line) : parse_rule(parser, line, number);
}

struct ignorelist *ignorelist_parse(const char *name, const char *text, size_t size,
                                    char **message) {
    struct ignorelist *list = select_allocated(calloc(1, sizeof *list));
    struct text_stream clean_text;
    struct ignore_parser parser = {.list = list,
                                   .section = sanitizers_named("all"),
                                   .clean_text = text_stream_open(&clean_text)};
    char *fault = list_text_visit(name, text, size, &list->text, parse_line, &parser);
    list->clean_text = text_stream_close(&clean_text);
    if (fault) {
        *message = fault;
        ignorelist_free(list);
        return NULL;
    }
    for (int prefix = 0; prefix < IGNORE_PREFIX_COUNT; prefix++)
        patterns_index(&list->patterns[prefix]);
    return list;
}

struct ignorelist *ignorelist_load(const char *path, char **message) {
    size_t size;
    char *text = list_text_read("ignore list", path, &size, message);
    struct ignorelist *list = text ? ignorelist_parse(path, text, size, message) : NULL;
    free(text);
    return list;
}

void ignorelist_free(struct ignorelist *list) {
    if (!list)
        return;
    for (int prefix = 0; prefix < IGNORE_PREFIX_COUNT; prefix++)
        patterns_free(&list->patterns[prefix]);
    free(list->rules);
    free(list->clean_text);
    free(list->text);
    free(list);
}

const char *ignorelist_clean_text(const struct ignorelist *list) {
    return list->clean_text;
}

struct ignore_search {
    const struct ignorelist *list;
    enum ignore_category category;
    const struct ignore_rule *last[SANITIZER_LIMIT]; // that matches, for each sanitizer
};

static void note_rule(size_t index, void *context) {
    struct ignore_search *search = context;
    const struct ignore_rule *rule = &search->list->rules[index];
    for (int i = 0; i < SANITIZER_LIMIT && rule->category == search->category; i++)
        if (rule->sanitizers >> i & 1 && (!search->last[i] || search->last[i] < rule))
            search->last[i] = rule;
}

void ignorelist_search(const struct ignorelist *list, enum ignore_prefix prefix,
                       enum ignore_category category, const char *name, struct ignored *ignored) {
    struct ignore_search search = {.list = list, .category = category};
    patterns_search(&list->patterns[prefix], name, note_rule, &search);
    for (int i = 0; i < SANITIZER_LIMIT; i++) {
        const struct ignore_rule *rule = search.last[i];
        if (rule && !rule->is_exception && ignored->asked >> i & 1) {
            ignored->sanitizers |= (sanitizer_set)1 << i;
            ignored->line = rule->line;
            ignored->rule = rule->text;
        }
    }
}

sanitizer_set ignorelist_concerns(const struct ignorelist *list, enum ignore_prefix prefix,
                                  enum ignore_category category) {
    sanitizer_set found = 0;
    for (size_t i = 0; i < list->rule_count; i++)
        if (list->rules[i].prefix == prefix && list->rules[i].category == category)
            found |= list->rules[i].sanitizers;
    return found;
}

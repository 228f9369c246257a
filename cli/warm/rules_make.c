// The plain part of a Makefile: variables, explicit rules and includes.
#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/warm/rules.h"

struct reader {
    struct rules *rules;
    const char *cwd;
    struct map variables;
    ARRAY(struct rule *) current; // those that the next recipe line belongs to
};

enum { EXPANSION_DEPTH = 8, EXPANSION_SIZE_LIMIT = 16 << 20 };

static void add_expanded(const struct reader *reader, const char *text, int depth,
                         struct buffer *out) {
    for (; *text && out->size < EXPANSION_SIZE_LIMIT; text++) {
        if (text[0] != '$' || (text[1] != '(' && text[1] != '{')) {
            buffer_add_byte(out, *text);
            continue;
        }
        size_t length = strcspn(text + 2, ")}");
        const char *value = map_get(&reader->variables, text + 2, length);
        if (value && depth)
            add_expanded(reader, value, depth - 1, out);
        text += 1 + length + (text[2 + length] != 0);
    }
}

static char *expanded(const struct reader *reader, const char *text) {
    struct buffer out = {0};
    add_expanded(reader, text, EXPANSION_DEPTH, &out);
    return buffer_take(&out);
}

static void add_words(char *text, struct strings *words) {
    for (char *word; (word = strsep(&text, " \t\r\""));)
        if (*word)
            strings_add(words, word);
}

static void assign(struct reader *reader, const char *name, const char *value, bool appends) {
    void **place = map_place(&reader->variables, name, strcspn(name, " \t+?:!="));
    *place = reconcat(*place, appends && *place ? *place : "", " " + !appends, value, NULL);
}

static void read_rule(struct reader *reader, char *line) {
    char *inputs = strchr(line, ':');
    struct strings targets = {0}, words = {0};
    reader->current.count = 0;
    if (!inputs)
        return;
    *inputs++ = 0;
    add_words(line, &targets);
    inputs[strcspn(inputs, ";|")] = 0;
    add_words(inputs + (*inputs == ':'), &words);
    ARRAY_EACH (target, &targets) {
        void **place = map_place_text(&reader->rules->by_target, *target);
        struct rule *rule = *place ? *place : (*place = rules_add(reader->rules));
        ARRAY_EACH (word, &words)
            strings_add(&rule->inputs, *word);
        ARRAY_ADD(&reader->current, rule);
    }
    strings_free(&words);
    strings_free(&targets);
}

static void read_file(struct reader *reader, const char *name, int depth);

static void read_line(struct reader *reader, char *line, int depth) {
    if (*line == '\t') {
        ARRAY_EACH (rule, &reader->current)
            (*rule)->command = reconcat((*rule)->command, line, "\n", (*rule)->command, NULL);
        return;
    }
    line[strcspn(line, "#")] = 0;
    line += strspn(line, " ");
    const char *equals = strchr(line, '=');
    if (equals && strcspn(line, ":") + 2 >= (size_t)(equals - line)) {
        assign(reader, line, equals + 1 + strspn(equals + 1, " \t"),
               equals > line && equals[-1] == '+');
        return;
    }
    char *text = expanded(reader, line);
    const char *names = after_prefix(text + strspn(text, ".-sd "), "include ");
    struct strings included = {0};
    if (names)
        add_words((char *)names, &included);
    else if (*line)
        read_rule(reader, text);
    ARRAY_EACH (name, &included)
        read_file(reader, *name, depth - 1);
    strings_free(&included);
    free(text);
}

static void read_file(struct reader *reader, const char *name, int depth) {
    char *path = path_join(reader->cwd, name);
    struct buffer text = {0};
    if (depth && file_is_regular(path) && file_read(path, RULES_SIZE_LIMIT, &text, NULL)) {
        join_continued_lines(text.data);
        for (char *rest = text.data, *line; (line = strsep(&rest, "\n"));)
            read_line(reader, line, depth);
    }
    buffer_free(&text);
    free(path);
}

void rules_read_makefile(struct rules *rules, const char *cwd, const char *file) {
    struct reader reader = {.rules = rules, .cwd = cwd};
    assign(&reader, "CC", "cc", false);
    assign(&reader, "CXX", "c++", false);
    assign(&reader, "MAKE", "make", false);
    if (!*file)
        file = directory_has(cwd, "makefile") ? "makefile" : "Makefile";
    // Two levels are enough for dependency files, and an include guard is a condition.
    read_file(&reader, file, 3);
    read_file(&reader, ".depend", 1);
    ARRAY_EACH (rule, &rules->all) {
        char *command = (*rule)->command;
        (*rule)->command = command ? expanded(&reader, command) : NULL;
        free(command);
    }
    ARRAY_FREE(&reader.current);
    map_free(&reader.variables, free);
}

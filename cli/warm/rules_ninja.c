// build.ninja and .ninja_deps.
#include "cli/base/file.h"
#include "cli/warm/rules.h"

#include <ctype.h>

// The variables and rules of one file, and of those that it includes.
struct ninja_scope {
    const struct ninja_scope *parent;
    struct map variables; // expanded
    struct map rules;     // the text of their indented lines
};

// Where a variable is looked up, in this order. Each block is indented lines, or "".
struct environment {
    const char *edge_block, *rule_block;
    const struct ninja_scope *scope;
};

struct reader {
    struct rules *rules;
    const char *cwd;
    struct strings texts; // of the files, which the scopes point into
};

enum { EXPANSION_DEPTH = 8, DEPS_HEADER_SIZE = 16, DEPS_VERSION = 4 };

static size_t splice_length(const char *at) {
    return starts_with(at, "$\n") ? 2 : starts_with(at, "$\r\n") ? 3 : 0;
}

static const char *skip_blanks(const char *at) {
    while (*at == ' ' || splice_length(at))
        at += *at == ' ' ? 1 : splice_length(at);
    return at;
}

// A line goes on after an odd number of dollar signs, unless it is a comment.
static const char *next_line(const char *line) {
    for (const char *end = line; *(end = strchrnul(end, '\n')); end++) {
        const char *last = end - (end > line && end[-1] == '\r'), *first = last;
        while (first > line && first[-1] == '$')
            first--;
        if ((last - first) % 2 == 0 || line[strspn(line, " ")] == '#')
            return end + 1;
    }
    return line + strlen(line);
}

static size_t name_length(const char *at, bool may_have_dots) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '-' ||
           (may_have_dots && at[length] == '.'))
        length++;
    return length;
}

// Where the value starts if the line at `at` sets a variable whose name has this length.
static const char *value_after(const char *at, size_t length) {
    at = skip_blanks(at + length);
    return *at == '=' ? skip_blanks(at + 1) : NULL;
}

static const char *find_in_block(const char *block, const char *name, size_t length) {
    for (; *block == ' ' || *block == '#'; block = next_line(block)) {
        const char *at = skip_blanks(block);
        if (strncmp(at, name, length) == 0 && value_after(at, length))
            return value_after(at, length);
    }
    return NULL;
}

static const char *expand(const char *at, const char *ends, struct environment environment,
                          int depth, struct buffer *out);

static void add_variable(const char *name, size_t length, struct environment environment, int depth,
                         struct buffer *out) {
    const char *value = find_in_block(environment.edge_block, name, length);
    if (value)
        environment.edge_block = environment.rule_block = "";
    else
        value = find_in_block(environment.rule_block, name, length);
    if (value && depth)
        expand(value, "$\r\n", environment, depth - 1, out);
    for (const struct ninja_scope *scope = environment.scope; !value && scope;
         scope = scope->parent)
        if ((value = map_get(&scope->variables, name, length)))
            buffer_add_text(out, value);
}

// `ends` is "$" and the characters that end the text. Returns where it ended.
static const char *expand(const char *at, const char *ends, struct environment environment,
                          int depth, struct buffer *out) {
    for (;;) {
        size_t length = strcspn(at, ends);
        buffer_add(out, at, length);
        at += length;
        if (*at != '$' || !at[1])
            return at + (*at == '$');
        bool has_braces = at[1] == '{';
        length = name_length(at + 1 + has_braces, has_braces);
        if (splice_length(at)) {
            at = skip_blanks(at);
        } else if (length) {
            add_variable(at + 1 + has_braces, length, environment, depth, out);
            at += 1 + has_braces + length;
            at += has_braces && *at;
        } else {
            buffer_add_byte(out, at[1]);
            at += 2;
        }
    }
}

// NULL if it is empty.
static char *variable(const char *name, struct environment environment) {
    struct buffer value = {0};
    add_variable(name, strlen(name), environment, EXPANSION_DEPTH, &value);
    if (!value.size)
        buffer_free(&value);
    return value.data;
}

// Ninja drops "." and "x/.." from a path without looking at the disk.
static void simplify(char *path) {
    char *start = path + (*path == '/'), *end = start;
    size_t removable = 0;
    for (const char *name = start; *(name += strspn(name, "/"));) {
        size_t length = strcspn(name, "/");
        bool goes_up = length == 2 && starts_with(name, "..");
        if (goes_up && removable) {
            removable--;
            char *slash = memrchr(start, '/', end - start);
            end = slash ? slash : start;
        } else if (length != 1 || *name != '.') {
            removable += !goes_up;
            if (end > start)
                *end++ = '/';
            end = (char *)memmove(end, name, length) + length;
        }
        name += length;
    }
    *end = 0;
}

// Reads paths, through a single "|", up to a colon, "||", "|@" or the end of the line.
static const char *read_paths(const char *at, struct environment environment,
                              struct strings *paths) {
    for (at = skip_blanks(at); !strchr(":\r\n", *at); at = skip_blanks(at)) {
        if (*at == '|' && (at[1] == '|' || at[1] == '@'))
            break;
        if (*at == '|') {
            at++;
            continue;
        }
        struct buffer path = {0};
        at = expand(at, "$ :|\r\n", environment, EXPANSION_DEPTH, &path);
        strings_adopt(paths, buffer_take(&path));
        simplify(paths->items[paths->count - 1]);
    }
    return at;
}

static void read_edge(struct rules *rules, const char *at, const struct ninja_scope *scope) {
    struct environment environment = {next_line(at), "", scope};
    struct rule *rule = rules_add(rules);
    struct strings targets = {0};
    at = read_paths(at, environment, &targets);
    at = skip_blanks(at + (*at == ':'));
    size_t length = name_length(at, true);
    read_paths(at + length, environment, &rule->inputs);
    const char *block = NULL;
    for (; scope && !block; scope = scope->parent)
        block = map_get(&scope->rules, at, length);
    environment.rule_block = block ? block : "";
    char *deps = variable("deps", environment), *restat = variable("restat", environment);
    // A dyndep file can ask for it too, and those that CMake writes for C++ modules do.
    restat = restat ? restat : variable("dyndep", environment);
    rule->is_alias = length == strlen("phony") && starts_with(at, "phony");
    rule->has_depfile = deps != NULL;
    rule->command = deps ? NULL : variable("command", environment);
    rule->first_target = restat && targets.count ? xstrdup(targets.items[0]) : NULL;
    ARRAY_EACH (target, &targets)
        *map_place_text(&rules->by_target, *target) = rule;
    free(restat);
    free(deps);
    strings_free(&targets);
}

static void free_scope(struct ninja_scope *scope) {
    map_free(&scope->variables, free);
    map_free(&scope->rules, NULL);
}

static void read_file(struct reader *reader, const char *name, struct ninja_scope *scope,
                      int depth) {
    char *path = path_join(reader->cwd, name);
    struct buffer text = {0};
    if (depth && file_is_regular(path))
        file_read(path, RULES_SIZE_LIMIT, &text, NULL);
    free(path);
    strings_adopt(&reader->texts, buffer_take(&text));
    struct environment environment = {"", "", scope};
    for (const char *at = reader->texts.items[reader->texts.count - 1]; *at; at = next_line(at)) {
        size_t length = name_length(at, true);
        const char *rest = skip_blanks(at + length);
        if (starts_with(at, "build ")) {
            read_edge(reader->rules, rest, scope);
        } else if (starts_with(at, "rule ")) {
            *map_place(&scope->rules, rest, name_length(rest, true)) = (char *)next_line(at);
        } else if (starts_with(at, "include ") || starts_with(at, "subninja ")) {
            struct strings names = {0};
            struct ninja_scope inner = {.parent = scope};
            read_paths(rest, environment, &names);
            ARRAY_EACH (included, &names)
                read_file(reader, *included, *at == 'i' ? scope : &inner, depth - 1);
            free_scope(&inner);
            strings_free(&names);
        } else if (length && value_after(at, length)) {
            struct buffer value = {0};
            expand(value_after(at, length), "$\r\n", environment, EXPANSION_DEPTH, &value);
            void **place = map_place(&scope->variables, at, length);
            free(*place);
            *place = buffer_take(&value);
        }
    }
}

// After `build sources: phony a.c b.c`, a rule that depends on `sources` depends on both files.
// Only a compile is given them: many other rules may share one long list.
static void resolve_aliases(const struct rules *rules, struct rule *rule) {
    struct map seen = {0};
    for (size_t i = 0; rule->command && i < rule->inputs.count; i++) {
        const struct rule *inner = map_get_text(&rules->by_target, rule->inputs.items[i]);
        if (!inner || !inner->is_alias || map_get_text(&seen, rule->inputs.items[i]))
            continue;
        if (!seen.count && !command_compiles(rule->command) && !command_builds(rule->command))
            break;
        *map_place_text(&seen, rule->inputs.items[i]) = rule;
        ARRAY_EACH (input, &inner->inputs)
            strings_add(&rule->inputs, *input);
    }
    map_free(&seen, NULL);
}

struct logged_path {
    char *name;
    bool matters;
    const uint32_t *inputs; // of its last record, by their numbers
    size_t input_count;
};

// The log is in this machine's byte order. Each record starts with its size. One whose top bit is
// clear gives the next number to a path; any other has a target, a time and the inputs.
static void read_deps(struct rules *rules, struct span log,
                      bool (*matters)(const char *name, void *context), void *context) {
    ARRAY(struct logged_path) paths = {0};
    const uint32_t *words = (const void *)log.data, *end = words + log.size / 4;
    if (log.size < DEPS_HEADER_SIZE || words[DEPS_HEADER_SIZE / 4 - 1] != DEPS_VERSION)
        return;
    words += DEPS_HEADER_SIZE / 4;
    for (size_t count; words < end && (count = (*words & INT32_MAX) / 4) < (size_t)(end - words);
         words += 1 + count) {
        if (*words <= INT32_MAX && count) {
            char *name = xstrndup((const char *)(words + 1), 4 * (count - 1));
            ARRAY_ADD(&paths, {.name = name, .matters = matters(name, context)});
        } else if (count >= 3 && words[1] < paths.count) {
            paths.items[words[1]].inputs = words + 4;
            paths.items[words[1]].input_count = count - 3;
        }
    }
    ARRAY_EACH (path, &paths) {
        struct rule *rule = path->input_count ? map_get_text(&rules->by_target, path->name) : NULL;
        for (size_t i = 0; rule && i < path->input_count; i++)
            if (path->inputs[i] < paths.count && paths.items[path->inputs[i]].matters)
                strings_add(&rule->inputs, paths.items[path->inputs[i]].name);
    }
    ARRAY_EACH (path, &paths)
        free(path->name);
    ARRAY_FREE(&paths);
}

void rules_read_ninja(struct rules *rules, const char *cwd, const char *file,
                      bool (*matters)(const char *name, void *context), void *context) {
    struct reader reader = {.rules = rules, .cwd = cwd};
    struct ninja_scope scope = {0};
    read_file(&reader, file, &scope, RULES_INCLUDE_DEPTH);
    ARRAY_EACH (rule, &rules->all)
        resolve_aliases(rules, *rule);
    const char *builddir = map_get_text(&scope.variables, "builddir");
    char *folder = path_join(cwd, builddir ? builddir : ".");
    char *deps_path = path_join(folder, ".ninja_deps");
    rules->ninja_log = path_join(folder, ".ninja_log");
    struct buffer deps = {0};
    if (file_is_regular(deps_path) && file_read(deps_path, RULES_SIZE_LIMIT, &deps, NULL))
        read_deps(rules, buffer_span(&deps), matters, context);
    buffer_free(&deps);
    free(deps_path);
    free(folder);
    free_scope(&scope);
    strings_free(&reader.texts);
}

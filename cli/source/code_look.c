#include "cli/source/code_look.h"

#include <ctype.h>

// Appends the line, without its comments and blanks.
static void take_line(struct line_looks *looks, struct buffer *line) {
    bool in_string = false, in_last_comment = false;
    const char *at = looks->at;
    for (; at < looks->end && *at != '\n'; at++) {
        bool is_code = !looks->in_comment && !in_last_comment;
        if (looks->in_comment ? starts_with(at, "*/")
                              : is_code && !in_string && starts_with(at, "/*")) {
            looks->in_comment = !looks->in_comment;
            at++;
        } else if (is_code && !in_string && starts_with(at, "//")) {
            in_last_comment = true;
        } else if (is_code && *at && !isspace((unsigned char)*at)) {
            in_string ^= *at == '"';
            buffer_add_byte(line, *at);
        }
    }
    looks->at = at + (at < looks->end);
}

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && !starts_with(text, *starts))
        starts++;
    return *starts != NULL;
}

static enum line_look look_of(const char *line) {
    static const char *const directives[] = {"#include", "#define", "#if",     "#el",
                                             "#endif",   "#undef",  "#pragma", NULL};
    static const char *const jumps[] = {"break;", "continue;", "goto", "throw", NULL};
    if (equal(line, "%%"))
        return LOOK_GRAMMAR;
    if (starts_with_any(line, directives) || equal(line, "else") || equal(line, "do"))
        return LOOK_SYNTAX;
    char last = line[strlen(line) - 1];
    if (*line == '#' || *line == ';' || !strchr(";{}(),:\\&|", last))
        return LOOK_OTHER;
    const char *end = strrchr(line, ';');
    if (!end || end[1 + strspn(end + 1, "};\\")])
        return LOOK_SYNTAX;
    if (strstr(line, "return") || starts_with_any(line, jumps) || line[strcspn(line, "(=")] == '(')
        return LOOK_STATEMENT;
    return strchr(line, '=') || strstr(line, "++") || strstr(line, "--") ? LOOK_ASSIGNMENT
                                                                         : LOOK_SYNTAX;
}

enum line_look next_line_look(struct line_looks *looks) {
    struct buffer line = {0};
    take_line(looks, &line);
    enum line_look look = line.size ? look_of(line.data) : LOOK_EMPTY;
    buffer_free(&line);
    return look;
}

struct look_counts {
    size_t of[LOOK_GRAMMAR + 1];
};

bool is_script(const struct buffer *text) {
    const char *start = text->size ? text->data + byte_order_mark_size(text->data, text->size) : "";
    return starts_with(start, "#!") || starts_with(start, "<?");
}

static struct look_counts count_looks(const struct buffer *text) {
    struct look_counts counts = {0};
    struct line_looks looks = {.at = text->data, .end = text->data + text->size};
    looks.at += byte_order_mark_size(text->data, text->size);
    if (!is_script(text))
        while (looks.at < looks.end)
            counts.of[next_line_look(&looks)]++;
    return counts;
}

static bool is_code_with(const struct buffer *text, bool assignments_count) {
    struct look_counts counts = count_looks(text);
    size_t acting = counts.of[LOOK_STATEMENT] + counts.of[LOOK_ASSIGNMENT];
    if (counts.of[LOOK_GRAMMAR])
        return acting > 0;
    return (assignments_count ? acting : counts.of[LOOK_STATEMENT]) &&
           counts.of[LOOK_SYNTAX] + acting >= 3 * counts.of[LOOK_OTHER];
}

bool looks_like_code(const struct buffer *text) {
    return is_code_with(text, true);
}

bool is_surely_code(const struct buffer *text) {
    return is_code_with(text, false);
}

bool looks_like_grammar(const struct buffer *text) {
    return count_looks(text).of[LOOK_GRAMMAR] > 0;
}

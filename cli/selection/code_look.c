#include "cli/selection/code_look.h"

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
    static const char *const jumps[] = {"return", "break;", "continue;", "goto", "throw", NULL};
    if (equal(line, "%%"))
        return LOOK_GRAMMAR;
    if (starts_with_any(line, directives) || equal(line, "else") || equal(line, "do"))
        return LOOK_SYNTAX;
    char last = line[strlen(line) - 1];
    if (*line == '#' || *line == ';' || !strchr(";{}(),:\\&|", last))
        return LOOK_OTHER;
    const char *end = strrchr(line, ';');
    bool acts = end && (strpbrk(line, "(=") || strstr(line, "++") || strstr(line, "--") ||
                        strstr(line, "return") || starts_with_any(line, jumps));
    return acts && !end[1 + strspn(end + 1, "}\\")] ? LOOK_STATEMENT : LOOK_SYNTAX;
}

enum line_look next_line_look(struct line_looks *looks) {
    struct buffer line = {0};
    take_line(looks, &line);
    enum line_look look = line.size ? look_of(line.data) : LOOK_EMPTY;
    buffer_free(&line);
    return look;
}

bool looks_like_code(const struct buffer *text) {
    size_t counts[LOOK_GRAMMAR + 1] = {0};
    struct line_looks looks = {.at = text->data, .end = text->data + text->size};
    looks.at += byte_order_mark_size(text->data, text->size);
    if (starts_with(looks.at, "#!"))
        return false;
    while (looks.at < looks.end)
        counts[next_line_look(&looks)]++;
    return counts[LOOK_STATEMENT] &&
           (counts[LOOK_GRAMMAR] ||
            counts[LOOK_SYNTAX] + counts[LOOK_STATEMENT] >= 3 * counts[LOOK_OTHER]);
}

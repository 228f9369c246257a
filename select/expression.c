#include "select/expression.h"

#include "select/memory.h"

#include <locale.h>
#include <stdbool.h>

// The C library unrolls bounds, so nested ones would take it minutes and gigabytes, and it recurses
// on groups.
enum { UNROLLED_LENGTH_LIMIT = 1 << 16, GROUP_DEPTH_LIMIT = 64 };
// If a loop can match nothing, as in (a?|b?)+, it tries each way through the whole expression.
enum { LENGTH_LIMIT_WITH_EMPTY_LOOP = 48 };

static const char operators[] = ".[]()|+?{}^$*\\";

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

char *expression_as_glob(const char *pattern) {
    char *glob = select_allocated(strdup(pattern));
    for (char *at = glob; *at; at++) {
        if (*at == '\\' && at[1] && at[1] != '*' && !is_digit(at[1])) {
            at++;
        } else if (*at == '.') {
            *at = '?';
        } else if (*at != '*' && strchr(operators, *at)) {
            free(glob);
            return NULL;
        }
    }
    return glob;
}

// The closing bracket, or the end of the pattern.
static const char *bracket_end(const char *at) {
    at += at[1] == '^' ? 2 : 1;
    for (at += *at == ']'; *at && *at != ']'; at++) {
        if (*at != '[' || !at[1] || !strchr(":.=", at[1]))
            continue;
        const char *close = strstr(at + 2, (char[]){at[1], ']', 0});
        at = close ? close + 1 : at + strlen(at) - 1;
    }
    return at;
}

char *expression_required_text(const char *pattern) {
    const char *best = pattern;
    size_t best_length = 0;
    int depth = 0;
    for (const char *at = pattern; *at; at += *at != 0) {
        size_t length = strcspn(at, operators);
        size_t required = length - (length && (at[length] == '?' || at[length] == '{'));
        if (depth == 0 && required > best_length) {
            best = at;
            best_length = required;
        }
        at += length;
        depth += (*at == '(') - (*at == ')');
        if (depth < 0 || (*at == '|' && depth == 0))
            return select_allocated(strdup(""));
        if (*at == '[')
            at = bracket_end(at);
        else if (*at == '{' && is_digit(at[1]))
            at += strcspn(at, "}");
        else if (*at == '\\')
            at++;
    }
    return select_allocated(strndup(best, best_length));
}

static bool is_endless_repetition(const char *at) {
    if (*at != '{')
        return *at == '+';
    at += 1 + strspn(at + 1, "0123456789");
    return at[0] == ',' && at[1] == '}';
}

// Whether something that can match nothing is repeated without end. translate() has checked the
// rest.
static bool has_empty_loop(const char *pattern) {
    // In each open group, what can match nothing: an earlier branch, and this one but its last
    // atom.
    struct {
        bool branch, start;
    } empty[GROUP_DEPTH_LIMIT] = {{false, true}}, *group = empty;
    bool atom_is_empty = true;
    for (const char *at = pattern; *at; at++) {
        bool is_bound = *at == '{' && is_digit(at[1]);
        if (is_bound || strchr("?*+", *at)) {
            if (atom_is_empty && (*at == '*' || is_endless_repetition(at)))
                return true;
            atom_is_empty |= is_bound ? strtoul(at + 1, NULL, 10) == 0 : *at != '+';
            at += is_bound ? strspn(at + 1, "0123456789,") : 0;
            at += is_bound && at[1] == '}';
            continue;
        }
        group->start &= atom_is_empty;
        atom_is_empty = strchr("(|^$", *at);
        if (*at == '(' || *at == '|') {
            bool has_empty_branch = *at == '|' && (group->branch || group->start);
            group += *at == '(';
            group->branch = has_empty_branch;
            group->start = true;
        } else if (*at == ')') {
            atom_is_empty = group->branch || group->start;
            group--;
        } else {
            at = *at == '[' ? bracket_end(at) : at + (*at == '\\');
        }
    }
    return false;
}

// Where the dialects differ: \w and its like are plain letters, and so is a { with no number.
static const char *translate(const char *pattern, FILE *out) {
    unsigned long long lengths[GROUP_DEPTH_LIMIT] = {0}, last_atom = 1;
    int depth = 0;
    for (const char *at = pattern; *at; at++) {
        unsigned long long atom = 1;
        if (*at == '[') {
            const char *end = bracket_end(at);
            if (!*end)
                return "'[' is never closed";
            fwrite(at, 1, end + 1 - at, out);
            at = end;
        } else if (*at == '\\') {
            if (!*++at)
                return "it ends in a backslash";
            if (*at != '0' && is_digit(*at))
                return "back-references are not supported";
            fprintf(out, strchr(operators, *at) ? "\\%c" : "%c", *at);
        } else if (*at == '{' && is_digit(at[1])) {
            char *end;
            unsigned long bound = strtoul(at + 1, &end, 10);
            if (*end == ',' && is_digit(end[1]))
                bound = strtoul(end + 1, &end, 10);
            if (bound > 255)
                return "a bound in '{...}' is above 255";
            atom = last_atom * (bound + 1);
            fputc(*at, out);
            fwrite(at + 1, 1, end - at - 1, out);
            at = end - 1;
            if (*end == '}')
                fputc(*++at, out);
        } else {
            fprintf(out, *at == '{' ? "\\%c" : "%c", *at);
            if (*at == '(' && ++depth == GROUP_DEPTH_LIMIT)
                return "its groups are nested too deeply";
            if (*at == '(')
                lengths[depth] = 0;
            if (*at == ')' && depth == 0)
                return "')' closes nothing";
            if (*at == ')')
                atom = lengths[depth--];
            else if (*at == '+')
                atom = 2 * last_atom;
        }
        last_atom = atom;
        if ((lengths[depth] += atom) > UNROLLED_LENGTH_LIMIT)
            return "it is too long once its repetitions are written out";
    }
    if (lengths[0] > LENGTH_LIMIT_WITH_EMPTY_LOOP && has_empty_loop(pattern))
        return "it repeats a part that can match nothing";
    return NULL;
}

static char *anchored(const char *pattern) {
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fputs("^(", out);
    for (; *pattern; pattern++)
        fprintf(out, *pattern == '*' ? ".%c" : "%c", *pattern);
    fputs(")$", out);
    return text_stream_close(&stream);
}

// The compiler that loads a plugin may have set a locale, and patterns are bytes.
static char *compile_bytes(const char *expression, regex_t *compiled) {
    locale_t bytes = select_allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    locale_t previous = uselocale(bytes);
    char cause[128];
    int code = regcomp(compiled, expression, REG_EXTENDED | REG_NOSUB);
    regerror(code, compiled, cause, sizeof cause);
    uselocale(previous);
    freelocale(bytes);
    return code ? select_format("%s", cause) : NULL;
}

char *expression_compile(const char *pattern, regex_t *compiled) {
    char *source = anchored(pattern);
    struct text_stream stream;
    const char *fault = translate(source, text_stream_open(&stream));
    char *translated = text_stream_close(&stream);
    char *message = fault ? select_format("%s", fault) : compile_bytes(translated, compiled);
    free(translated);
    free(source);
    return message;
}

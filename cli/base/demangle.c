#include "cli/base/demangle.h"

#include "cli/base/text.h"

#include <ctype.h>
#include <libiberty/demangle.h>

enum { COMFORTABLE_LENGTH = 100 };

char *symbol_demangle(const char *symbol) {
    return cplus_demangle_v3(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE);
}

static bool is_in_word(char character) {
    return isalnum((uint8_t)character) || character == '_';
}

// The length of a name such as `operator<<` or `operator()`, whose signs are no brackets; or 0.
static size_t operator_length(const char *name, const char *at) {
    static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "()",  "<",  ">"};
    const char *rest = at > name && is_in_word(at[-1]) ? NULL : after_prefix(at, "operator");
    for (size_t i = 0; rest && i < LENGTH(signs); i++)
        if (starts_with(rest, signs[i]))
            return rest - at + strlen(signs[i]);
    return 0;
}

// Just past the partner of the `<` or `(` at `at`, or the end of the name.
static const char *past_brackets(const char *name, const char *at) {
    char opener = *at, closer = opener == '<' ? '>' : ')';
    for (size_t depth = 0; *at;) {
        size_t length = operator_length(name, at);
        depth += (*at == opener) - (*at == closer);
        at += length ? length : 1;
        if (!depth)
            break;
    }
    return at;
}

// How much of the name, from `at` on, is something that the programmer did not write.
static size_t noise_length(const char *name, const char *at) {
    static const char *const scopes[] = {
        "__cxx11::", "__1::", "__ndk1::", "_V2::", "(anonymous namespace)::"};
    for (size_t i = 0; i < LENGTH(scopes) && (at == name || !is_in_word(at[-1])); i++)
        if (starts_with(at, scopes[i]))
            return strlen(scopes[i]);
    if (starts_with(at, "[abi:") && strchr(at, ']'))
        return strchr(at, ']') + 1 - at;
    return starts_with(at, " >");
}

// The same for the last arguments of a template, if they are the standard library's defaults.
static size_t defaults_length(const char *name, const char *at) {
    static const char *const defaults[] = {", std::allocator<",      ", std::char_traits<",
                                           ", std::default_delete<", ", std::less<",
                                           ", std::hash<",           ", std::equal_to<"};
    for (size_t i = 0; i < LENGTH(defaults); i++) {
        if (!starts_with(at, defaults[i]))
            continue;
        const char *end = past_brackets(name, strchr(at, '<'));
        end += defaults_length(name, end);
        return *end == '>' ? end - at : 0;
    }
    return 0;
}

// These take over the name, and return a new one.
static char *without(char *name, size_t (*length_at)(const char *name, const char *at)) {
    struct buffer kept = {0};
    for (const char *at = name; *at;) {
        size_t length = length_at(name, at);
        if (!length)
            buffer_add_byte(&kept, *at++);
        at += length;
    }
    free(name);
    return buffer_take(&kept);
}

static char *with_aliases(char *name) {
    struct buffer kept = {0};
    for (const char *at = name; *at;) {
        const char *word = after_prefix(at, "std::basic_");
        const char *end = word ? strchrnul(word, '<') : NULL;
        if (end && starts_with(end, "<char>")) {
            buffer_printf(&kept, "std::%.*s", (int)(end - word), word);
            at = end + strlen("<char>");
        } else {
            buffer_add_byte(&kept, *at++);
        }
    }
    free(name);
    return buffer_take(&kept);
}

// Puts dots for what stands between brackets of one kind, inside `kept_depth` others of that kind.
static char *elided(char *name, const char brackets[2], size_t kept_depth) {
    struct buffer kept = {0};
    size_t depth = 0;
    for (const char *at = name; *at;) {
        size_t length = operator_length(name, at);
        const char *end = *at == brackets[0] && depth == kept_depth ? past_brackets(name, at) : at;
        if (end - at > (ptrdiff_t)strlen("<...>")) {
            buffer_printf(&kept, "%c...%c", brackets[0], brackets[1]);
            at = end;
            continue;
        }
        depth += (*at == brackets[0]) - (*at == brackets[1] && depth);
        buffer_add(&kept, at, length ? length : 1);
        at += length ? length : 1;
    }
    free(name);
    return buffer_take(&kept);
}

char *symbol_short_name(const char *symbol) {
    char *name = cplus_demangle_v3(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
    if (!name)
        return xstrdup(symbol);
    name = with_aliases(without(without(name, noise_length), defaults_length));
    if (strlen(name) > COMFORTABLE_LENGTH)
        name = elided(name, "<>", 1);
    if (strlen(name) > COMFORTABLE_LENGTH)
        name = elided(name, "<>", 0);
    if (strlen(name) > COMFORTABLE_LENGTH)
        name = elided(name, "()", 0);
    return name;
}

#include "cli/verdict/line_shapes.h"

#include "cli/base/text.h"

#include <ctype.h>

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static const char *skip_word(const char *text) {
    while (isalnum((uint8_t)*text) || *text == '_')
        text++;
    return text;
}

static bool starts_comment(const char *text) {
    return after_prefix(text, "//") || after_prefix(text, "/*");
}

bool is_assertion(const char *text) {
    return starts_with_word(text, "assert");
}

// Just past the last character that is not white space or a comment.
static const char *end_of_code(const char *text) {
    const char *end = text;
    for (; *text && !starts_comment(text); text++)
        end = isspace((uint8_t)*text) ? end : text + 1;
    return end;
}

bool is_constexpr_if(const char *text) {
    return strstr(text, "if constexpr") || strstr(text, "if consteval");
}

bool is_else(const char *text) {
    text += strspn(text, " \t}");
    return after_prefix(text, "else") == skip_word(text);
}

bool ends_statement(const char *text) {
    const char *end = end_of_code(text);
    return end > text && end[-1] == ';';
}

bool is_lone_brace(const char *text) {
    text = skip_blanks(text);
    return *text == '{' && end_of_code(text) == text + 1;
}

bool only_closes(const char *text) {
    return text + strspn(text, " \t});") >= end_of_code(text);
}

bool is_unreachable_mark(const char *text) {
    text = skip_blanks(text);
    const char *rest = after_prefix(text, "__builtin_unreachable()");
    rest = rest ? rest : after_prefix(text, "std::unreachable()");
    return rest && only_closes(rest);
}

bool starts_with_word(const char *text, const char *word) {
    text = skip_blanks(text);
    return after_prefix(text, word) == skip_word(text);
}

bool is_macro_call(const char *text) {
    text = skip_blanks(text);
    size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    if (length < 2 || *skip_blanks(text + length) != '(')
        return false;
    // In API(int) open(void); the macro is only part of a prototype.
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (*text == ')' && !depth)
            return skip_word(skip_blanks(text + 1)) == skip_blanks(text + 1);
    }
    return true;
}

bool refuses_instrumentation(const char *text) {
    return strstr(text, "no_profile_instrument_function") || strstr(text, "naked");
}

static const char *directive_name(const char *text) {
    text = skip_blanks(text);
    return *text == '#' ? skip_blanks(text + 1) : "";
}

const char *line_directive_operands(const char *text) {
    const char *name = directive_name(text), *rest = after_prefix(name, "line");
    return isdigit((uint8_t)*name) ? name : rest == skip_word(name) ? rest : NULL;
}

bool is_empty_definition(const char *text) {
    const char *body = skip_blanks(skip_word(skip_blanks(skip_word(directive_name(text)))));
    return !*body || starts_comment(body);
}

// Preprocessor directives: macros, and the groups of conditionals.
#include "cli/source/scan.h"

static bool ends_directive(const struct token *token) {
    return token->type == TOKEN_NEWLINE || token->type == TOKEN_END;
}

struct directive {
    struct scan *scan;
    struct lexer *lexer;
    struct token token;
};

// Stays on the end of the directive.
static bool advance(struct directive *directive) {
    if (ends_directive(&directive->token))
        return false;
    while ((directive->token = lexer_next(directive->lexer)).type == TOKEN_COMMENT)
        scan_comment(directive->scan, &directive->token);
    return !ends_directive(&directive->token);
}

static void skip_parentheses(struct directive *directive) {
    int depth = 0;
    while (advance(directive) &&
           (depth += is_sign(&directive->token, '(') - is_sign(&directive->token, ')')) > 0)
        continue;
}

static bool same_text(const struct token *a, const struct token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

// Reads from after the name to the end of the parameters, and returns the first.
static struct token read_parameters(struct directive *directive) {
    advance(directive);
    advance(directive);
    struct token first = directive->token;
    while (!is_sign(&directive->token, ')') && advance(directive))
        continue;
    return first;
}

// As in `#define COLOURS(X) X(red) X(green)`, which is data until some other macro makes it code.
static bool is_table(struct lexer lexer, const struct token *parameter) {
    size_t rows = 0;
    int depth = 0;
    for (struct token token; token = lexer_next(&lexer), !ends_directive(&token);) {
        if (!depth && token.type != TOKEN_COMMENT && !token_is(&token, "( ,") &&
            !same_text(&token, parameter))
            return false;
        rows += !depth && is_sign(&token, '(');
        depth += is_sign(&token, '(') - is_sign(&token, ')');
    }
    return rows > 1;
}

// BIT(3) and (1 << 3) are constants, but not when they work on an argument.
static bool is_code(const struct token *token, const struct token *previous, bool takes_arguments) {
    if (is_sign(token, '(') && !takes_arguments && looks_like_macro(previous))
        return false;
    return is_sign(token, ';') || token_acts(token, previous) ||
           (takes_arguments &&
            token_is(token, "? + - * / % & | ^ ~ ! < > <= >= == != && || << -> ["));
}

static void read_body(struct directive *directive, struct source_macro *macro) {
    for (struct token previous = {0}; advance(directive); previous = directive->token) {
        const struct token *token = &directive->token;
        macro->defines_function |= token_is(token, "return");
        if (is_annotation(token))
            skip_parentheses(directive);
        else
            macro->has_code |= is_code(token, &previous, macro->takes_arguments);
    }
}

static struct source_macro *read_macro(struct directive *directive) {
    if (!advance(directive))
        return NULL;
    struct source_macro macro = {.name = xstrndup(directive->token.text, directive->token.length)};
    const struct lexer *lexer = directive->lexer;
    macro.takes_arguments = lexer->at < lexer->end && *lexer->at == '(';
    struct token parameter = macro.takes_arguments ? read_parameters(directive) : directive->token;
    if (!macro.takes_arguments || ends_directive(&directive->token) ||
        !is_table(*lexer, &parameter))
        read_body(directive, &macro);
    return ARRAY_ADD(&directive->scan->source->macros, macro);
}

static enum conditional read_conditional(struct directive *directive) {
    if (token_is(&directive->token, "else elif elifdef elifndef"))
        return directive->scan->group ? CONDITIONAL_ELSE : NOT_CONDITIONAL;
    if (token_is(&directive->token, "endif"))
        return directive->scan->group ? CONDITIONAL_END : NOT_CONDITIONAL;
    if (!token_is(&directive->token, "if ifdef ifndef"))
        return NOT_CONDITIONAL;
    bool is_zero = advance(directive) && directive->token.length == 1 &&
                   directive->token.text[0] == '0' && !advance(directive);
    return is_zero ? CONDITIONAL_IF_0 : CONDITIONAL_IF;
}

static void change_group(struct scan *scan, enum conditional conditional, uint32_t first,
                         uint32_t last) {
    struct source *source = scan->source;
    if (conditional == CONDITIONAL_ELSE || conditional == CONDITIONAL_END) {
        source->groups.items[scan->group - 1].last_line = first - 1;
        scan->group = source->groups.items[scan->group - 1].parent;
    }
    if (conditional != CONDITIONAL_END) {
        ARRAY_ADD(&source->groups, {last + 1, source->lines.count, scan->group});
        scan->group = source->groups.count;
    }
}

enum conditional scan_directive(struct scan *scan, struct lexer *lexer) {
    struct directive directive = {scan, lexer, {.type = TOKEN_SIGN}};
    struct source *source = scan->source;
    uint32_t first = lexer->line;
    advance(&directive);
    bool defines = token_is(&directive.token, "define");
    struct source_macro *macro = defines ? read_macro(&directive) : NULL;
    enum conditional conditional = defines ? NOT_CONDITIONAL : read_conditional(&directive);
    while (advance(&directive))
        continue;
    uint32_t last = directive.token.last_line;
    last = last < source->lines.count ? last : source->lines.count;

    scan_mark(scan, first, last, macro ? SOURCE_MACRO : SOURCE_DIRECTIVE);
    if (macro) {
        macro->first_line = first;
        macro->last_line = last;
        for (uint32_t number = first; number <= last; number++)
            source->lines.items[number - 1].macro = source->macros.count;
    }
    if (conditional != NOT_CONDITIONAL)
        change_group(scan, conditional, first, last);
    return conditional;
}

// Finds the function bodies of C and C++ by what comes before each opening brace.
#include "cli/source/nesting.h"

// The declaration that is being read, outside any function.
struct heading {
    uint32_t first_line;
    unsigned brackets, angles; // how many are open
    unsigned data_braces;      // of initializers
    unsigned type_words;       // one more than the words since `struct` or its like; else 0
    bool has_parameters, has_initializer, has_bases, initializes_members, is_namespace;
    bool names_operator, is_immediate;
    bool opens_requirements;  // a requires-expression has begun, and its brace is yet to come
    unsigned lambda_brackets; // one more than `brackets` where a lambda began; else 0
};

struct position {
    struct heading heading;
    uint32_t prototype_line; // an old-style definition declares its parameters after this
    uint32_t function;
    unsigned braces;         // open in that function
    bool is_lambda;          // so the heading goes on after it
    bool is_inert_statement; // such as a static variable, which no code initializes
    struct nesting nesting;
    struct token previous;
};

// Each branch of a conditional starts from the same position, and the first live one counts.
struct branches {
    struct position start, end;
    bool has_end, is_dead;
};

static void open_function(struct scan *scan, struct position *at, const struct token *brace) {
    at->is_lambda = at->heading.lambda_brackets != 0;
    at->heading.lambda_brackets = 0;
    uint32_t first = at->heading.first_line ? at->heading.first_line : at->prototype_line;
    if (at->is_lambda || !first)
        first = brace->first_line;
    ARRAY_ADD(&scan->source->functions,
              {first, brace->first_line, brace->first_line, at->heading.is_immediate});
    at->function = scan->source->functions.count;
    at->braces = 1;
    at->nesting = (struct nesting){0};
    at->prototype_line = 0;
    at->is_inert_statement = false;
    scan_mark(scan, brace->first_line, brace->first_line, SOURCE_PUNCTUATION);
}

static void read_in_function(struct scan *scan, struct position *at, const struct token *token) {
    bool is_punctuation = token_is(token, "{ } ( ) [ ] ; , else do try");
    scan_mark(scan, token->first_line, token->last_line,
              is_punctuation ? SOURCE_PUNCTUATION : SOURCE_CODE);
    if (token_is(&at->previous, "; { }") &&
        token_is(token, "static constexpr typedef using extern enum static_assert _Static_assert"))
        at->is_inert_statement = true;
    if (!at->is_inert_statement && token_acts(token, &at->previous))
        scan->source->lines.items[token->first_line - 1].acts = true;
    at->is_inert_statement &= !is_sign(token, ';');
    nesting_read(&at->nesting, scan->source, token, &at->previous, at->braces);

    scan->source->functions.items[at->function - 1].last_line = token->last_line;
    at->braces += is_sign(token, '{') - is_sign(token, '}');
    if (at->braces == 0) {
        at->function = 0;
        if (!at->is_lambda)
            at->heading = (struct heading){0};
    }
}

static bool opens_data(const struct heading *heading, const struct token *previous) {
    if (heading->initializes_members && (previous->type == TOKEN_WORD || is_sign(previous, '>')))
        return true;
    return heading->brackets || heading->data_braces || heading->has_initializer ||
           (heading->angles && !is_sign(previous, ')') && !token_is(previous, "const noexcept"));
}

static bool opens_function(const struct heading *heading, const struct token *previous) {
    if (!heading->first_line)
        return is_sign(previous, ';') || is_sign(previous, '}');
    if (heading->is_namespace || (previous->type == TOKEN_LITERAL && previous->text[0] == '"'))
        return false;
    if (heading->type_words)
        return heading->has_parameters && token_is(previous, ") const noexcept override &");
    return heading->has_parameters || heading->angles;
}

static void read_open_brace(struct scan *scan, struct position *at, const struct token *brace) {
    struct heading *heading = &at->heading;
    if (heading->lambda_brackets != heading->brackets + 1)
        heading->lambda_brackets = 0;
    bool is_requirements = heading->opens_requirements;
    heading->opens_requirements = false;
    if (is_requirements || (!heading->lambda_brackets && opens_data(heading, &at->previous)))
        heading->data_braces++;
    else if (heading->lambda_brackets || opens_function(heading, &at->previous))
        open_function(scan, at, brace);
    else
        *heading = (struct heading){0};
}

static void read_word(struct heading *heading, const struct token *word,
                      const struct token *previous) {
    if (token_is(word, "struct class union enum") && !token_is(previous, "-> enum")) {
        heading->type_words = 1;
        heading->has_parameters = heading->initializes_members = false;
    } else if (heading->type_words && !is_annotation(word)) {
        heading->type_words++;
    }
    heading->is_immediate |= token_is(word, "consteval");
    heading->opens_requirements |=
        token_is(word, "requires") && token_is(previous, "requires && ||");
    heading->is_namespace |= token_is(word, "namespace");
    heading->names_operator |= token_is(word, "operator");
}

static void read_colon(struct heading *heading, const struct token *previous) {
    if (token_is(previous, "public protected private slots signals"))
        *heading = (struct heading){0};
    else if (heading->has_parameters && !heading->type_words)
        heading->initializes_members = true;
    else
        heading->has_bases = true;
}

// A token that is inside no bracket and no initializer.
static void read_outermost(struct heading *heading, const struct token *token,
                           const struct token *previous) {
    if (heading->names_operator && !is_sign(token, '('))
        return;
    if (is_sign(token, '<') && previous->type == TOKEN_WORD)
        heading->angles++;
    else if (heading->angles)
        heading->angles -= is_sign(token, '>');
    else if (token->type == TOKEN_WORD)
        read_word(heading, token, previous);
    else if (is_sign(token, '='))
        heading->has_initializer = true;
    else if (is_sign(token, ':'))
        read_colon(heading, previous);
    else if (is_sign(token, '(') && !is_annotation(previous) && !heading->has_bases)
        heading->has_parameters |=
            !heading->type_words || heading->type_words > 2 || previous->type != TOKEN_WORD;
    heading->names_operator &= !is_sign(token, '(');
}

// A '[' where a value could start begins a lambda, unless it turns out to be a designator.
static void watch_for_lambda(struct heading *heading, const struct token *token,
                             const struct token *previous) {
    if (heading->lambda_brackets > heading->brackets + 1 ||
        (heading->lambda_brackets == heading->brackets + 1 && token_is(token, "= , }")))
        heading->lambda_brackets = 0;
    if (!heading->lambda_brackets && is_sign(token, '[') && token_is(previous, "= ( , { + ? :") &&
        (heading->has_initializer || heading->brackets || heading->data_braces))
        heading->lambda_brackets = heading->brackets + 1;
}

static void read_outside(struct scan *scan, struct position *at, const struct token *token) {
    struct heading *heading = &at->heading;
    scan_mark(scan, token->first_line, token->last_line, SOURCE_DECLARATION);
    // The file is then a fragment that some function includes.
    if (!heading->brackets && token_is(token, "return goto break continue")) {
        scan_mark(scan, token->first_line, token->first_line, SOURCE_CODE);
        scan->source->lines.items[token->first_line - 1].acts = true;
    }
    if (is_sign(token, '{')) {
        read_open_brace(scan, at, token);
        return;
    }
    if (!heading->data_braces && (is_sign(token, ';') || is_sign(token, '}'))) {
        at->prototype_line = heading->has_parameters ? heading->first_line : at->prototype_line;
        *heading = (struct heading){0};
        return;
    }
    bool is_outermost = !heading->brackets && !heading->data_braces && !heading->has_initializer;
    // A macro that stands alone has no semicolon, but is often followed by an empty line.
    if (!heading->first_line || (is_outermost && token->first_line > at->previous.last_line + 1 &&
                                 !source_line(scan->source, token->first_line - 1)->kind))
        heading->first_line = token->first_line;
    watch_for_lambda(heading, token, &at->previous);
    if (is_outermost)
        read_outermost(heading, token, &at->previous);
    heading->data_braces -= is_sign(token, '}');
    if (token_is(token, "( ["))
        heading->brackets++;
    else if (heading->brackets && token_is(token, ") ]"))
        heading->brackets--;
}

static void end_branch(struct branches *branches, const struct position *at) {
    if (!branches->has_end && !branches->is_dead) {
        branches->end = *at;
        branches->has_end = true;
    }
    branches->is_dead = false;
}

void scan_c(struct scan *scan, struct lexer *lexer) {
    ARRAY(struct branches) open = {0};
    struct position at = {0};
    bool at_line_start = true;
    for (struct token token; (token = lexer_next(lexer)).type != TOKEN_END;) {
        if (token.type == TOKEN_COMMENT) {
            scan_comment(scan, &token);
        } else if (token.type == TOKEN_NEWLINE) {
            at_line_start = true;
        } else if (at_line_start && is_sign(&token, '#')) {
            enum conditional conditional = scan_directive(scan, lexer);
            if (conditional == CONDITIONAL_IF || conditional == CONDITIONAL_IF_0) {
                ARRAY_ADD(&open, {at, at, false, conditional == CONDITIONAL_IF_0});
            } else if (conditional != NOT_CONDITIONAL && open.count) {
                struct branches *branches = &open.items[open.count - 1];
                end_branch(branches, &at);
                at = conditional == CONDITIONAL_END ? branches->end : branches->start;
                open.count -= conditional == CONDITIONAL_END;
            }
        } else {
            (at.function ? read_in_function : read_outside)(scan, &at, &token);
            at.previous = token;
            at_line_start = false;
        }
    }
    ARRAY_FREE(&open);
}

#include "cli/source/nesting.h"

// A '[' where a value could start begins a lambda, unless it turns out to be an attribute, a
// designator or a structured binding. Returns whether the token opens the body of one.
static bool opens_lambda(struct nesting *at, const struct token *token,
                         const struct token *previous) {
    bool is_level = at->heading_line && at->brackets == at->heading_brackets;
    if (is_level && is_sign(token, '{'))
        return true;
    if ((is_level && token_is(token, "= ; ) } :")) ||
        (is_sign(token, '[') && is_sign(previous, '[')))
        at->heading_line = 0;
    else if (!at->heading_line && is_sign(token, '[') &&
             token_is(previous, "= ( , { } ; + ? : ! | || && << return co_return co_yield")) {
        at->heading_line = token->first_line;
        at->heading_brackets = at->brackets;
    }
    return false;
}

static void follow_lambdas(struct nesting *at, struct source *source, const struct token *token,
                           const struct token *previous, unsigned braces) {
    uint32_t line = token->first_line;
    if (opens_lambda(at, token, previous)) {
        if (at->macro_brackets) {
            at->guard_line = at->guard_line ? at->guard_line : line;
        } else {
            ARRAY_ADD(&source->lambdas, {at->heading_line, line, line, at->lambda, braces});
            at->lambda = source->lambdas.count;
            source->lines.items[line - 1].opens_lambda = true;
        }
        at->heading_line = 0;
    } else if (at->lambda && is_sign(token, '}')) {
        struct source_lambda *lambda = &source->lambdas.items[at->lambda - 1];
        if (braces == lambda->braces + 1) {
            lambda->last_line = line;
            at->lambda = lambda->parent;
        }
    }
}

static void follow_macros(struct nesting *at, struct source *source, const struct token *token,
                          const struct token *previous) {
    if (!at->macro_brackets) {
        if (is_sign(token, '(') &&
            ((looks_like_macro(previous) && previous->length > 1) || token_is(previous, "assert")))
            at->macro_brackets = at->brackets + 1;
    } else if (is_sign(token, ')') && at->brackets <= at->macro_brackets) {
        at->macro_brackets = at->guard_line = 0;
    } else if (at->guard_line && token->first_line > at->guard_line) {
        source->lines.items[token->first_line - 1].hidden_in_macro |= token_acts(token, previous);
    } else if (!at->guard_line && token_is(token, "if for while switch catch")) {
        at->guard_line = token->first_line;
    }
    // The next argument is evaluated whatever the last one did.
    if (is_sign(token, ',') && at->brackets == at->macro_brackets)
        at->guard_line = 0;
}

void nesting_read(struct nesting *at, struct source *source, const struct token *token,
                  const struct token *previous, unsigned braces) {
    follow_lambdas(at, source, token, previous, braces);
    follow_macros(at, source, token, previous);
    if (token_is(token, "( [ {"))
        at->brackets++;
    else if (at->brackets && token_is(token, ") ] }"))
        at->brackets--;
}

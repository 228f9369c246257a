// The pieces in an expression: operands that control can skip, calls, lambdas, and statements.
#include "cli/source/parser.h"

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="
#define PREFIX_WORDS "return co_return co_yield co_await throw else do case and or not new delete"

static bool ends_operand(const struct parser *parser, uint32_t at) {
    const struct token *token = token_at(parser, at);
    if (token->type == TOKEN_SIGN)
        return closes_bracket(token) || token_is(token, "> ++ --");
    return token->type != TOKEN_END && !token_is(token, PREFIX_WORDS);
}

// The next && or ||, but not that of `T&&` or of a label's address.
static uint32_t find_operator(const struct parser *parser, uint32_t at, uint32_t end,
                              const char *spellings) {
    for (at = past(parser, at); (at = find_outside_groups(parser, at, end, spellings)) < end; at++)
        if (at + 1 < end && ends_operand(parser, at - 1) &&
            !one_of_at(parser, at + 1, "> , . = [") &&
            !one_of_at(parser, at - 1, "auto operator const"))
            return at;
    return end;
}

// The `{` of the lambda that starts here, or `end`.
static uint32_t find_lambda_body(const struct parser *parser, uint32_t at, uint32_t end) {
    if (!sign_at(parser, at, '[') || sign_at(parser, at + 1, '['))
        return end;
    at = past(parser, at);
    if (sign_at(parser, at, '<'))
        at = find_outside_groups(parser, at, end, "( {");
    at = find_outside_groups(parser, at, end, "{ = ; , ? : . requires");
    if (one_of_at(parser, at, "requires"))
        at = past_requires(parser, at, end);
    return at < end && sign_at(parser, at, '{') ? at : end;
}

static bool holds_statements(const struct parser *parser, uint32_t at, uint32_t end) {
    if (at < end && sign_at(parser, at, '{') && past(parser, at) == end)
        return holds_statements(parser, at + 1, end - 1);
    return at < end &&
           ((starts_statement(token_at(parser, at)) && !one_of_at(parser, at, "default")) ||
            find_outside_groups(parser, at, end, ";") < end);
}

static void parse_arguments(struct parser *parser, uint32_t at, uint32_t end) {
    for (uint32_t stop; at < end; at = stop + 1) {
        stop = find_outside_groups(parser, at, end, ",");
        if (!holds_statements(parser, at, stop)) {
            parse_expression(parser, at, stop);
            continue;
        }
        piece_open(parser, PIECE_ARGUMENT, PIECE_IS_ROOT, at);
        parse_statements(parser, at, stop);
        piece_close(parser, stop);
    }
}

static void parse_group(struct parser *parser, uint32_t at, bool is_call) {
    uint32_t close = past(parser, at) - 1;
    if (close == at || sign_at(parser, at, '<'))
        return;
    if (is_call)
        parse_arguments(parser, at + 1, close);
    else if (sign_at(parser, at, '{') && holds_statements(parser, at + 1, close))
        parse_statement(parser, at, close + 1);
    else
        parse_expression(parser, at + 1, close);
}

static bool is_call_at(const struct parser *parser, uint32_t at, uint32_t start) {
    return at > start && sign_at(parser, at, '(') && !is_annotation(token_at(parser, at - 1)) &&
           !one_of_at(parser, at - 1, "void char int long short unsigned float double bool");
}

// One operand, such as `a::b->c[i](x)`, as far as it goes on this line.
static uint32_t find_chain_end(const struct parser *parser, uint32_t at, uint32_t end) {
    uint32_t line = token_at(parser, at)->first_line;
    for (at = past(parser, at); at < end; at = past(parser, at)) {
        const struct token *token = token_at(parser, at);
        bool is_group = parser->partners[at] != at, joins = token_is(token, ". -> ::");
        if (joins && token->first_line > line)
            break;
        if (!is_group && !joins &&
            !(word_at(parser, at) && one_of_at(parser, at - 1, ". -> :: new template")))
            break;
    }
    return at < end ? at : end;
}

static uint32_t parse_chain(struct parser *parser, uint32_t start, uint32_t end) {
    end = find_chain_end(parser, start, end);
    bool calls = false;
    for (uint32_t at = start; at < end; at = past(parser, at))
        calls |= is_call_at(parser, at, start) && word_at(parser, start);
    bool is_late = token_at(parser, start)->first_line > parser->statement_line;
    if (calls)
        piece_open(parser, PIECE_CALL, PIECE_HAS_CALL | (is_late ? PIECE_IS_LATE : 0), start);
    for (uint32_t at = start; at < end; at = past(parser, at))
        if (at == start || !is_annotation(token_at(parser, at - 1)))
            parse_group(parser, at, is_call_at(parser, at, start));
    return calls ? piece_close(parser, end) : end;
}

static void parse_operands(struct parser *parser, uint32_t start, uint32_t end) {
    for (uint32_t at = start; at < end;) {
        uint32_t body = at == start || !ends_operand(parser, at - 1) || sign_at(parser, at - 1, '>')
                            ? find_lambda_body(parser, at, end)
                            : end;
        // The initializer of a capture runs where the lambda is made.
        if (body < end &&
            find_outside_groups(parser, at + 2, past(parser, at), "=") < past(parser, at)) {
            parse_group(parser, at, false);
            at = past(parser, at);
        }
        if (body < end)
            at = parse_function(parser, at, body, end, PIECE_IS_LAMBDA);
        else if (one_of_at(parser, at, "requires"))
            at = piece_add(parser, PIECE_INERT, at, past_requires(parser, at, end));
        else if ((word_at(parser, at) &&
                  (!one_of_at(parser, at, PREFIX_WORDS) || one_of_at(parser, at, "new"))) ||
                 opens_bracket(token_at(parser, at)))
            at = parse_chain(parser, at, end);
        else
            at++;
    }
}

static void parse_logic(struct parser *parser, uint32_t at, uint32_t end) {
    const char *spellings = "|| or";
    bool is_any = find_operator(parser, at, end, spellings) < end;
    if (!is_any && find_operator(parser, at, end, spellings = "&& and") == end) {
        parse_operands(parser, at, end);
        return;
    }
    piece_open(parser, is_any ? PIECE_ANY : PIECE_ALL, 0, at);
    for (uint32_t stop; at < end; at = stop + 1) {
        stop = find_operator(parser, at, end, spellings);
        parse_test(parser, at, stop, 0);
    }
    piece_close(parser, end);
}

// The `:` that goes with the `?` before this, or `end`.
static uint32_t find_colon(const struct parser *parser, uint32_t at, uint32_t end) {
    for (unsigned open = 1; (at = find_outside_groups(parser, at, end, "? :")) < end; at++)
        if (!(open += sign_at(parser, at, '?') ? 1 : -1))
            break;
    return at;
}

void parse_expression(struct parser *parser, uint32_t at, uint32_t end) {
    if (++parser->depth > DEPTH_LIMIT)
        at = end;
    for (uint32_t stop; at < end; at = stop + 1) {
        while (at < end && one_of_at(parser, at, "return co_return co_yield throw"))
            at++;
        stop = find_outside_groups(parser, at, end, "? , ; : " ASSIGNMENTS);
        uint32_t colon = sign_at(parser, stop, '?') ? find_colon(parser, stop + 1, end) : end;
        if (colon >= end) {
            parse_logic(parser, at, stop);
            continue;
        }
        piece_open(parser, PIECE_CHOICE, 0, at);
        parse_test(parser, at, stop, 0);
        piece_open(parser, PIECE_ARM, 0, stop + 1);
        parse_expression(parser, stop + 1, colon);
        piece_close(parser, colon);
        for (stop = colon + 1;
             sign_at(parser, stop = find_outside_groups(parser, stop, end, "? , ;"), '?') &&
             stop < end;)
            stop = find_colon(parser, stop + 1, end);
        piece_open(parser, PIECE_ARM, 0, colon + 1);
        parse_expression(parser, colon + 1, stop);
        piece_close(parser, stop);
        piece_close(parser, stop);
    }
    parser->depth--;
}

static uint32_t literal_flags(const struct token *token) {
    if (token_is(token, "false") || (token->length == 1 && token->text[0] == '0'))
        return PIECE_IS_FALSE;
    return token_is(token, "true") || (token->length == 1 && token->text[0] == '1') ? PIECE_IS_TRUE
                                                                                    : 0;
}

void parse_test(struct parser *parser, uint32_t start, uint32_t stop, uint32_t flags) {
    uint32_t at = start + one_of_at(parser, start, "while"), end = stop;
    bool is_negated = false;
    for (uint32_t inner = at; inner < end; inner++) {
        if (sign_at(parser, inner, '(') && past(parser, inner) == end && inner + 1 < end) {
            is_negated ^= (inner - at) % 2;
            at = inner + 1;
            end--;
        } else if (!one_of_at(parser, inner, "! not")) {
            break;
        }
    }
    flags |= is_negated ? PIECE_IS_NEGATED : 0;
    if (at >= end)
        flags |= PIECE_IS_TRUE;
    else if (at + 1 == end && !is_negated && !(flags & PIECE_IS_UNWRITTEN))
        flags |= literal_flags(token_at(parser, at));
    uint32_t test = piece_open(parser, PIECE_TEST, flags, start);
    parse_expression(parser, at, end);
    const struct piece *child = &parser->pieces->items[test + 1];
    if (test + 1 < parser->pieces->count &&
        (child->kind == PIECE_ALL || child->kind == PIECE_ANY) && child->first == at &&
        child->last == end)
        parser->pieces->items[test].flags |= PIECE_IS_COMPOUND;
    piece_close(parser, stop);
}

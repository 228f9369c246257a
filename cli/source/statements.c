// The statements of C and C++, among them those that start with a macro.
#include "cli/source/parser.h"

bool starts_statement(const struct token *token) {
    return token->type == TOKEN_WORD &&
           token_is(token, "if else for while do switch case default try catch return co_return "
                           "goto break continue");
}

uint32_t parse_simple(struct parser *parser, enum piece_kind kind, uint32_t flags, uint32_t at,
                      uint32_t end) {
    uint32_t outer_line = parser->statement_line;
    parser->statement_line = token_at(parser, at)->first_line;
    piece_open(parser, kind, flags, at);
    parse_expression(parser, at, end);
    parser->statement_line = outer_line;
    return piece_close(parser, end);
}

// As in `T x;`, `T *x, y[3];` or `int f(void);`.
static bool only_declares(const struct parser *parser, uint32_t at, uint32_t end) {
    bool starts_with_type = one_of_at(parser, at,
                                      "void char short int long float double signed "
                                      "unsigned struct union enum const volatile register");
    unsigned words = 0;
    for (; at < end && !sign_at(parser, at, ';'); at = past(parser, at)) {
        const struct token *token = token_at(parser, at);
        if (token_is(token, "delete new co_await co_yield asm __asm__ __asm"))
            return false;
        if (is_annotation(token))
            at++;
        else if (token->type == TOKEN_WORD)
            words += !one_of_at(parser, at - 1, "::");
        else if (is_sign(token, '(') ? !starts_with_type : !token_is(token, ":: * & && , < ["))
            return false;
    }
    return words > 1;
}

// A macro that needs no semicolon also ends where a keyword starts the next statement.
static uint32_t find_statement_end(const struct parser *parser, uint32_t at, uint32_t end) {
    // So does a parameter that stands for statements.
    if (is_parameter_at(parser, at) && at + 1 < end &&
        (word_at(parser, at + 1) || one_of_at(parser, at + 1, "{ ++ --")) &&
        (one_of_at(parser, at, "__VA_ARGS__") ||
         token_at(parser, at + 1)->first_line > token_at(parser, at)->first_line))
        return at + 1;
    for (at = past(parser, at); at < end; at = past(parser, at)) {
        if (sign_at(parser, at - 1, ';'))
            break;
        if (starts_statement(token_at(parser, at)) && !sign_at(parser, at - 1, '='))
            break;
    }
    return at < end ? at : end;
}

static uint32_t parse_plain(struct parser *parser, uint32_t at, uint32_t end) {
    end = find_statement_end(parser, at, end);
    uint32_t first = past_attributes(parser, at, end);
    if (first == end ||
        one_of_at(parser, first,
                  "; typedef using namespace extern static_assert _Static_assert __label__ "
                  "__builtin_unreachable") ||
        (one_of_at(parser, first, "std") && one_of_at(parser, first + 2, "unreachable")))
        return piece_add(parser, PIECE_INERT, at, end);
    enum piece_kind kind = one_of_at(parser, first, "return co_return goto throw") ? PIECE_JUMP
                           : one_of_at(parser, first, "break")                     ? PIECE_BREAK
                           : one_of_at(parser, first, "continue")                  ? PIECE_CONTINUE
                                                                  : PIECE_STATEMENT;
    bool may_be_idle = kind == PIECE_STATEMENT && only_declares(parser, first, end);
    // A lone word with no semicolon is a macro, such as one that opens a region.
    may_be_idle |= kind == PIECE_STATEMENT && first + 1 == end && end < parser->tokens.count &&
                   !is_parameter_at(parser, first);
    for (uint32_t i = first; kind == PIECE_STATEMENT && i < end && word_at(parser, i); i++) {
        if (one_of_at(parser, i, "constexpr"))
            kind = PIECE_INERT;
        may_be_idle |= one_of_at(parser, i, "static thread_local _Thread_local __thread enum");
    }
    size_t added = parser->pieces->count;
    parse_simple(parser, kind, may_be_idle ? PIECE_MAY_BE_IDLE : 0, at, end);
    struct piece *piece = &parser->pieces->items[added];
    if (may_be_idle && piece->flags & PIECE_HAS_CALL &&
        find_outside_groups(parser, at, end, "=") < end &&
        find_outside_groups(parser, at, end, "{ [") == end)
        piece->flags |= PIECE_CALLS_ONCE;
    return end;
}

// In `int a = f(), b = g();` control may stop between the two. Returns where the second starts.
static uint32_t find_next_initializer(const struct parser *parser, uint32_t at, uint32_t end) {
    static const char stops[] = ", ? static thread_local constexpr return";
    for (at = find_outside_groups(parser, at, end, stops); at < end && sign_at(parser, at, ',');
         at = find_outside_groups(parser, at + 1, end, stops)) {
        uint32_t stop = find_outside_groups(parser, at + 1, end, "= ,");
        if (stop < end && sign_at(parser, stop, '='))
            return at + 1;
    }
    return end;
}

static uint32_t parse_initializers(struct parser *parser, uint32_t at, uint32_t end) {
    end = find_statement_end(parser, at, end);
    while (at < end)
        at = parse_plain(parser, at,
                         parser->macro || !sign_at(parser, end - 1, ';')
                             ? end
                             : find_next_initializer(parser, at, end));
    return end;
}

// Always makes one piece.
static uint32_t parse_body(struct parser *parser, uint32_t at, uint32_t end) {
    at = past_attributes(parser, at, end);
    if (at < end && sign_at(parser, at, '{'))
        return parse_statement(parser, at, end);
    piece_open(parser, PIECE_BLOCK, 0, at);
    for (bool is_labelled = true; at < end && is_labelled;) {
        size_t first = parser->pieces->count;
        at = parse_statement(parser, at, end);
        is_labelled =
            first < parser->pieces->count && (parser->pieces->items[first].kind == PIECE_LABEL ||
                                              parser->pieces->items[first].kind == PIECE_TARGET);
    }
    return piece_close(parser, at);
}

// The parentheses after if, while, for or switch.
static uint32_t parse_head(struct parser *parser, uint32_t at, uint32_t end, uint32_t flags) {
    bool is_for = one_of_at(parser, at, "for");
    parser->statement_line = token_at(parser, at)->first_line;
    at += 1 + one_of_at(parser, at + 1, "constexpr co_await");
    if (at >= end || past(parser, at) > end) {
        piece_add(parser, PIECE_TEST, at, at);
        return at < end ? at : end;
    }
    if (!sign_at(parser, at, '(') || past(parser, at) == at + 1) // a macro brings them
        return piece_add(parser, PIECE_TEST, at,
                         sign_at(parser, at + 1, '(') && past(parser, at + 1) <= end
                             ? past(parser, at + 1)
                             : at + 1);
    uint32_t close = past(parser, at++) - 1, stop = find_outside_groups(parser, at, close, ";");
    if (stop < close) {
        parse_plain(parser, at, stop + 1);
        stop = find_outside_groups(parser, at = stop + 1, close, ";");
    }
    parse_test(parser, at, stop, is_for && stop == close ? PIECE_IS_UNWRITTEN : flags);
    if (stop + 1 < close)
        parse_simple(parser, PIECE_STATEMENT, 0, stop + 1, close);
    return close + 1;
}

static uint32_t parse_if(struct parser *parser, uint32_t at, uint32_t end) {
    piece_open(parser, PIECE_IF, 0, at);
    bool is_negated = sign_at(parser, at + 1, '!');
    bool is_consteval = one_of_at(parser, at + 1 + is_negated, "consteval") && at + 3 < end;
    if (is_consteval) {
        piece_open(parser, PIECE_TEST, is_negated ? PIECE_IS_TRUE : PIECE_IS_FALSE, at + 1);
        at = piece_close(parser, at + 2 + is_negated);
    } else {
        at = parse_head(parser, at, end, 0);
    }
    for (int arm = 0; !arm || (arm == 1 && at < end && one_of_at(parser, at, "else")); arm++)
        at = is_consteval && arm == is_negated && past(parser, at + arm) <= end
                 ? piece_add(parser, PIECE_INERT, at + arm, past(parser, at + arm))
                 : parse_body(parser, at + arm, end);
    return piece_close(parser, at);
}

static uint32_t parse_do(struct parser *parser, uint32_t at, uint32_t end) {
    piece_open(parser, PIECE_DO, 0, at);
    at = parse_body(parser, at + 1, end);
    if (at + 1 < end && one_of_at(parser, at, "while") && past(parser, at + 1) <= end) {
        parser->statement_line = token_at(parser, at)->first_line;
        parse_test(parser, at, past(parser, at + 1), 0);
        at = past(parser, at + 1);
    } else {
        piece_add(parser, PIECE_TEST, at, at);
    }
    return piece_close(parser, at + (at < end && sign_at(parser, at, ';')));
}

// `body` is where the statement starts that the words before it govern.
static uint32_t parse_governed(struct parser *parser, enum piece_kind kind, uint32_t at,
                               uint32_t body, uint32_t end) {
    piece_open(parser, kind, kind == PIECE_GUARD && body == at + 1 ? PIECE_MAY_BE_IDLE : 0, at);
    if (kind == PIECE_GUARD) {
        parser->statement_line = token_at(parser, at)->first_line;
        parse_expression(parser, at, body);
    }
    return piece_close(parser, parse_body(parser, body < end ? body : end, end));
}

static uint32_t parse_try(struct parser *parser, uint32_t at, uint32_t end) {
    piece_open(parser, PIECE_TRY, 0, at);
    at = parse_body(parser, at + one_of_at(parser, at, "try"), end);
    while (at < end && one_of_at(parser, at, "catch"))
        at = parse_governed(parser, PIECE_HANDLER, at, past(parser, at + 1), end);
    return piece_close(parser, at);
}

static uint32_t parse_label(struct parser *parser, uint32_t at, uint32_t end) {
    uint32_t colon = find_outside_groups(parser, at, end, ": ;");
    piece_open(parser, PIECE_LABEL, one_of_at(parser, at, "default") ? PIECE_IS_DEFAULT : 0, at);
    return piece_close(parser, colon + (colon < end));
}

// Where the statement starts that a macro governs, as in `FOR_EACH(x) n++;`; or else `end`.
static uint32_t find_governed(const struct parser *parser, uint32_t at, uint32_t end) {
    bool has_arguments = sign_at(parser, at + 1, '(');
    uint32_t next = has_arguments ? past(parser, at + 1) : at + 1;
    if (next >= end || !word_at(parser, at) || one_of_at(parser, at, "__VA_ARGS__") ||
        is_annotation(token_at(parser, at)) ||
        one_of_at(parser, at,
                  "throw new delete co_await co_yield asm __asm__ __asm struct union enum"))
        return end;
    if (sign_at(parser, next, '{')) // but not a temporary, as in `Lock{mutex}.wait();`
        return has_arguments || !one_of_at(parser, past(parser, next), "; . -> ( << , =") ? next
                                                                                          : end;
    bool is_below = token_at(parser, next)->first_line > token_at(parser, next - 1)->last_line;
    if (!has_arguments || one_of_at(parser, next, "else case default and or"))
        return end;
    return (word_at(parser, next) && (is_below || !one_of_at(parser, next + 1, "; = [ ,"))) ||
                   (is_below && one_of_at(parser, next, "* ++ -- ("))
               ? next
               : end;
}

static uint32_t parse_keyword(struct parser *parser, uint32_t at, uint32_t end) {
    if (one_of_at(parser, at, "if"))
        return parse_if(parser, at, end);
    if (one_of_at(parser, at, "do"))
        return parse_do(parser, at, end);
    if (one_of_at(parser, at, "try"))
        return parse_try(parser, at, end);
    if (one_of_at(parser, at, "catch"))
        return parse_governed(parser, PIECE_HANDLER, at, past(parser, at + 1), end);
    if (one_of_at(parser, at, "case default"))
        return parse_label(parser, at, end);
    if (one_of_at(parser, at, "else")) // its `if` is in a macro
        return parse_governed(parser, PIECE_GUARD, at, at + 1, end);
    if (!one_of_at(parser, at, "for while switch"))
        return parse_plain(parser, at, end);
    bool is_switch = one_of_at(parser, at, "switch");
    piece_open(parser, is_switch ? PIECE_SWITCH : PIECE_LOOP, 0, at);
    at = parse_head(parser, at, end, is_switch ? PIECE_IS_UNWRITTEN : 0);
    return piece_close(parser, parse_body(parser, at, end));
}

uint32_t parse_statement(struct parser *parser, uint32_t at, uint32_t end) {
    uint32_t first = past_attributes(parser, at, end), next;
    if (parser->depth > DEPTH_LIMIT)
        return parse_plain(parser, at, end);
    if (first > at && first < end &&
        (starts_statement(token_at(parser, first)) || sign_at(parser, first, '{')))
        at = first;
    if (sign_at(parser, at, '{') && past(parser, at) > at + 1 && past(parser, at) <= end) {
        piece_open(parser, PIECE_BLOCK, 0, at);
        parse_statements(parser, at + 1, past(parser, at) - 1);
        return piece_close(parser, past(parser, at));
    }
    if (sign_at(parser, at, '{') || sign_at(parser, at, '}')) // its partner is in a macro
        return at + 1;
    if (starts_statement(token_at(parser, at)))
        return parse_keyword(parser, at, end);
    if (word_at(parser, at) && at + 1 < end && sign_at(parser, at + 1, ':'))
        return piece_add(parser, PIECE_TARGET, at, at + 2);
    if ((next = find_governed(parser, at, end)) < end)
        return parse_governed(parser, PIECE_GUARD, at, next, end);
    next = find_statement_end(parser, at, end) > at + 1
               ? parse_declaration(parser, at, end, SCOPE_BLOCK)
               : at;
    return next > at ? next : parse_initializers(parser, at, end);
}

void parse_statements(struct parser *parser, uint32_t at, uint32_t end) {
    uint32_t outer_line = parser->statement_line;
    for (bool is_dead = false; at < end;) {
        size_t first = parser->pieces->count;
        at = parse_statement(parser, at, end);
        for (size_t i = first; i < parser->pieces->count && (is_dead || i == first); i++) {
            struct piece *piece = &parser->pieces->items[i];
            is_dead &= piece->kind != PIECE_LABEL && piece->kind != PIECE_TARGET;
            piece->flags |= is_dead ? PIECE_IS_DEAD : 0;
            if (i == first && piece->kind >= PIECE_JUMP && piece->kind <= PIECE_CONTINUE &&
                !is_dead) {
                is_dead = true;
                break;
            }
        }
    }
    parser->statement_line = outer_line;
}

// The body of a function that starts with `try` has its handlers after it.
static uint32_t parse_function_body(struct parser *parser, uint32_t at, uint32_t end) {
    return one_of_at(parser, past(parser, at), "catch") ? parse_try(parser, at, end)
                                                        : parse_body(parser, at, end);
}

static uint32_t parse_member_initializers(struct parser *parser, uint32_t at, uint32_t end) {
    while (at < end && (!sign_at(parser, at, '{') || !one_of_at(parser, at - 1, ") } . : ,"))) {
        uint32_t group = find_outside_groups(parser, at, end, "( {");
        if (one_of_at(parser, at, ", : .") || group == end || past(parser, group) > end)
            at++;
        else
            at = parse_simple(parser, PIECE_STATEMENT, 0, at, past(parser, group));
    }
    return at;
}

uint32_t parse_function(struct parser *parser, uint32_t at, uint32_t body, uint32_t end,
                        uint32_t flags) {
    if (find_outside_groups(parser, at, body, "consteval") < body)
        return piece_add(parser, PIECE_INERT, at,
                         past(parser, find_outside_groups(parser, body, end - 1, "{")));
    for (uint32_t i = at; i < body; i++)
        if (one_of_at(parser, i,
                      "naked __naked__ no_profile_instrument_function "
                      "__no_profile_instrument_function__"))
            flags |= PIECE_OPTS_OUT;
    uint32_t outer_line = parser->statement_line;
    piece_open(parser, PIECE_FUNCTION, PIECE_IS_ROOT | flags, at);
    while ((at = find_outside_groups(parser, at, body, "requires")) < body)
        at = piece_add(parser, PIECE_INERT, at, past_requires(parser, at, body));
    body += one_of_at(parser, body, "try");
    if (sign_at(parser, body, ':'))
        body = parse_member_initializers(parser, body, end);
    at = parse_function_body(parser, body, end);
    parser->statement_line = outer_line;
    return piece_close(parser, at);
}

// What stands outside statements: finds the functions and the initializers among declarations.
//
// No types are known, so each `{` is judged by what came before it. Macros get in the way, since
// they need no semicolon: in `BEGIN_API DEFINE(x) int f() {`, only `int f()` is the heading.
#include "cli/source/parser.h"

struct heading {
    uint32_t start;
    uint32_t type_key;    // the position after `struct` or its like, while that is what is defined
    uint32_t parameters;  // the position after the last parentheses that may hold them; or 0
    uint32_t initializer; // the position of its `=` or `{`; or 0
};

// Then a `requires` that follows starts a clause, and not an expression.
static bool ends_heading(const struct parser *parser, uint32_t at) {
    return one_of_at(parser, at, ") > & *") ||
           (word_at(parser, at) && !one_of_at(parser, at, "requires return and or not"));
}

uint32_t past_requires(const struct parser *parser, uint32_t at, uint32_t end) {
    if (sign_at(parser, at + 1, '{') ||
        (sign_at(parser, at + 1, '(') && sign_at(parser, past(parser, at + 1), '{') &&
         !ends_heading(parser, at - 1))) {
        at = past(parser, find_outside_groups(parser, at, end, "{"));
        return at < end ? at : end;
    }
    do {
        if (one_of_at(parser, ++at, "requires"))
            at = past_requires(parser, at, end);
        else
            for (at = past(parser, at);
                 at < end && (one_of_at(parser, at, ":: <") || one_of_at(parser, at - 1, "::"));)
                at = past(parser, at);
    } while (at < end && one_of_at(parser, at, "&& || and or"));
    return at < end ? at : end;
}

// The `{` of an old-style definition, which declares its parameters after their names; or `end`.
static uint32_t find_old_style_body(const struct parser *parser, uint32_t names, uint32_t end) {
    uint32_t close = past(parser, names) - 1, at = close + 1;
    for (uint32_t i = names + 1; i < close; i += 2)
        if (!word_at(parser, i) || !one_of_at(parser, i + 1, ", )"))
            return end;
    for (uint32_t left = (close - names) / 2; left && word_at(parser, at); left--) {
        at = find_outside_groups(parser, at, end, "; { =");
        if (at == end || !sign_at(parser, at, ';'))
            break;
        if (sign_at(parser, ++at, '{'))
            return at;
    }
    return end;
}

// The position after a macro that stands for declarations of its own, or `at`.
static uint32_t past_lone_macro(const struct parser *parser, uint32_t at, uint32_t end) {
    bool has_arguments = sign_at(parser, at + 1, '(');
    uint32_t next = has_arguments ? past(parser, at + 1) : at + 1;
    if (!word_at(parser, at) || is_annotation(token_at(parser, at)) || next >= end ||
        !word_at(parser, next) ||
        one_of_at(parser, at,
                  "static extern inline const void int struct class enum namespace template"))
        return at;
    uint32_t gap = token_at(parser, next)->first_line - token_at(parser, next - 1)->last_line;
    if (one_of_at(parser, next, "template namespace public protected private typedef using"))
        return next;
    if (!has_arguments)
        return gap > 1 && !sign_at(parser, next + 1, '(') ? next : at;
    if (!gap || one_of_at(parser, next, "const noexcept override final try") ||
        find_old_style_body(parser, at + 1, end) < end)
        return at;
    // In `API(int) open(void) {`, the macro is the type.
    bool is_type = sign_at(parser, next + 1, '(') && sign_at(parser, past(parser, next + 1), '{');
    return is_type ? at : next;
}

static void parse_scope(struct parser *parser, uint32_t brace, enum scope scope) {
    uint32_t close = past(parser, brace) - 1;
    parser->depth++;
    for (uint32_t at = brace + 1; at < close && parser->depth < DEPTH_LIMIT;)
        at = parse_declaration(parser, at, close, scope);
    parser->depth--;
}

// A declaration with no body. Whether its initializer runs is for the compiler to say.
static uint32_t finish_declaration(struct parser *parser, const struct heading *heading,
                                   uint32_t end, enum scope scope) {
    uint32_t at = heading->start, first = at;
    if (scope == SCOPE_BLOCK)
        return at;
    while (one_of_at(parser, first, "template") && first + 1 < end)
        first = past(parser, first + 1);
    bool is_macro = sign_at(parser, first + 1, '(') && past(parser, first + 1) + 1 >= end;
    if (one_of_at(parser, first, "typedef using static_assert _Static_assert concept namespace") ||
        (scope >= SCOPE_CLASS && !heading->initializer && !is_macro))
        return piece_add(parser, PIECE_INERT, at, end);
    uint32_t piece = parser->pieces->count;
    parse_simple(parser, PIECE_STATEMENT, PIECE_IS_ROOT | PIECE_MAY_BE_IDLE, at, end);
    // A member's constant may go straight into each object, unless a constructor has to store it.
    struct piece *added = &parser->pieces->items[piece];
    if (scope >= SCOPE_CLASS && heading->initializer && !heading->parameters &&
        (added->end > piece + 1 || scope == SCOPE_CONSTRUCTED_CLASS) &&
        find_outside_groups(parser, at, end, "static constexpr enum operator") == end)
        added->flags &= ~PIECE_MAY_BE_IDLE;
    // No declaration starts so, and the file must be a fragment that a function includes.
    if (scope == SCOPE_FILE && word_at(parser, at) && !one_of_at(parser, at - 1, "}") &&
        one_of_at(parser, at + 1, "= += -= *= /= |= &= ^= ++ -- -> ."))
        added->flags &= ~PIECE_MAY_BE_IDLE;
    return end;
}

static bool opens_class(const struct parser *parser, const struct heading *heading) {
    // In `struct s *make(int n) {` words lie between; in `class API(x) Name {` they follow.
    return heading->type_key && (heading->parameters <= heading->type_key ||
                                 (past(parser, heading->type_key + 1) == heading->parameters));
}

// One that is written out, and can only run.
static bool has_constructor(const struct parser *parser, const struct heading *heading,
                            uint32_t brace) {
    uint32_t name = find_outside_groups(parser, heading->type_key, brace, ": final") - 1,
             close = past(parser, brace);
    for (uint32_t at = brace + 1; at < close; at = past(parser, at))
        if (same_text(token_at(parser, at), token_at(parser, name)) &&
            sign_at(parser, at + 1, '(') &&
            one_of_at(parser, at - 1, "; { } : > explicit inline") &&
            one_of_at(parser, past(parser, at + 1), "; { :"))
            return true;
    return false;
}

// Returns the position after the declaration, or 0 if it goes on after the braces.
static uint32_t parse_braces(struct parser *parser, struct heading *heading, uint32_t at,
                             uint32_t end, enum scope scope) {
    uint32_t start = heading->start;
    if (heading->initializer)
        return 0;
    if (opens_class(parser, heading)) {
        piece_open(parser, PIECE_INERT, 0, start);
        if (find_outside_groups(parser, start, at, "enum") == at)
            parse_scope(parser, at,
                        has_constructor(parser, heading, at) ? SCOPE_CONSTRUCTED_CLASS
                                                             : SCOPE_CLASS);
        at = past(parser, at);
        if (one_of_at(parser, start, "typedef"))
            at = find_outside_groups(parser, at, end, ";");
        return piece_close(parser, at);
    }
    // A namespace, extern "C", or the declarations in a grammar.
    if (scope != SCOPE_BLOCK &&
        (find_outside_groups(parser, start, at, "namespace") < at ||
         (at > start && token_at(parser, at - 1)->text[0] == '"') || sign_at(parser, at - 1, '%') ||
         one_of_at(parser, at - 1, "code top requires provides"))) {
        parse_scope(parser, at, scope);
        return past(parser, at);
    }
    if (heading->parameters &&
        (scope != SCOPE_BLOCK || !one_of_at(parser, past(parser, at), "; , . )")))
        return parse_function(parser, start, at, end, 0);
    // With statements in it, it is the action of a grammar, or a macro has the heading.
    if (scope != SCOPE_BLOCK &&
        find_outside_groups(parser, at + 1, past(parser, at), ";") < past(parser, at))
        return parse_function(parser, at > start + 1 ? at : start, at, end, 0);
    heading->initializer = at;
    return 0;
}

// `try` may also start the body of a function.
static bool starts_fragment(const struct parser *parser, uint32_t at) {
    return one_of_at(parser, at, "case return goto break continue") ||
           (starts_statement(token_at(parser, at)) && one_of_at(parser, at + 1, "( { :") &&
            (!one_of_at(parser, at, "try") || !at || one_of_at(parser, at - 1, "; }")));
}

// Statements, where a function includes this file.
static uint32_t parse_fragment(struct parser *parser, uint32_t at, uint32_t end) {
    piece_open(parser, PIECE_BLOCK, PIECE_IS_ROOT, at);
    parse_statements(parser, at, end);
    return piece_close(parser, end);
}

// Returns where to go on.
static uint32_t read_token(const struct parser *parser, struct heading *heading, uint32_t at,
                           uint32_t end) {
    const struct token *token = token_at(parser, at);
    if (heading->initializer)
        return past(parser, at);
    if (token_is(token, "operator"))
        return find_outside_groups(parser, at + 2, end, "( ;");
    if (token_is(token, "requires"))
        return past_requires(parser, at, end);
    if (is_annotation(token) && sign_at(parser, at + 1, '('))
        return past(parser, at + 1);
    if (token_is(token, "struct class union enum") && !one_of_at(parser, at - 1, "->"))
        heading->type_key = at + 1;
    else if (is_sign(token, '('))
        heading->parameters = past(parser, at);
    else if (token_is(token, "= ?")) // a ? is from an initializer that includes this file
        heading->initializer = at;
    else if (is_sign(token, ':') && opens_class(parser, heading))
        return find_outside_groups(parser, at, end, "{ ;");
    return past(parser, at);
}

uint32_t parse_declaration(struct parser *parser, uint32_t at, uint32_t end, enum scope scope) {
    struct heading heading = {.start = at};
    if (scope != SCOPE_BLOCK) {
        uint32_t colon = at + 1 + word_at(parser, at + 1);
        if (one_of_at(parser, at, "public protected private") && colon < end &&
            sign_at(parser, colon, ':'))
            return colon + 1;
        if (closes_bracket(token_at(parser, at)))
            return at + 1;
        if (scope == SCOPE_FILE && starts_fragment(parser, at))
            return parse_fragment(parser, at, end);
        uint32_t next = past_lone_macro(parser, at, end);
        if (next > at)
            return finish_declaration(parser, &heading, next, scope);
    }
    for (; at < end && !sign_at(parser, at, ';'); at = read_token(parser, &heading, at, end)) {
        uint32_t next = 0;
        bool follows_parameters =
            heading.parameters && !heading.initializer && !opens_class(parser, &heading);
        if (scope == SCOPE_BLOCK &&
            (starts_statement(token_at(parser, at)) || one_of_at(parser, at, "= [ . ? <<")))
            return heading.start;
        if (scope == SCOPE_FILE && starts_fragment(parser, at))
            return finish_declaration(parser, &heading, at, scope);
        if (sign_at(parser, at, '{') && past(parser, at) <= end)
            next = parse_braces(parser, &heading, at, end, scope);
        else if (follows_parameters && scope != SCOPE_BLOCK && one_of_at(parser, at, ": try"))
            next = parse_function(parser, heading.start, at, end, 0);
        else if (scope == SCOPE_FILE && !heading.initializer && sign_at(parser, at, '(') &&
                 (next = find_old_style_body(parser, at, end)) < end)
            next = parse_function(parser, heading.start, next, end, 0);
        else
            next = 0;
        if (next)
            return next;
    }
    return finish_declaration(parser, &heading, at < end ? at + 1 : end, scope);
}

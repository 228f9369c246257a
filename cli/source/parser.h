// What the parts of the parser share. Brackets are paired first, so each part works on a range of
// positions and steps over whole groups. A mistake therefore ends at the next closing bracket.
#ifndef PROFCTL_CLI_SOURCE_PARSER_H
#define PROFCTL_CLI_SOURCE_PARSER_H

#include "cli/source/pieces.h"

// Deeper code goes with the piece around it.
enum { DEPTH_LIMIT = 1000 };

struct parser {
    struct pieces *pieces;
    ARRAY(uint32_t) tokens; // by position: those that are being read
    uint32_t *partners;     // for an opening bracket or `<`, where it closes; else the position
    uint32_t open;          // the innermost unfinished piece
    unsigned depth;
    uint32_t statement_line;
    const struct source_macro *macro; // whose body this is, or NULL
};

// An end token outside the text.
const struct token *token_at(const struct parser *parser, uint32_t at);

static inline bool sign_at(const struct parser *parser, uint32_t at, char sign) {
    return is_sign(token_at(parser, at), sign);
}

static inline bool one_of_at(const struct parser *parser, uint32_t at, const char *words) {
    return token_is(token_at(parser, at), words);
}

static inline bool word_at(const struct parser *parser, uint32_t at) {
    return token_at(parser, at)->type == TOKEN_WORD;
}

static inline bool is_parameter_at(const struct parser *parser, uint32_t at) {
    return parser->macro &&
           macro_parameter(parser->pieces->source, parser->macro, token_at(parser, at)) >= 0;
}

// The position after the token, or after the group that it opens.
static inline uint32_t past(const struct parser *parser, uint32_t at) {
    return (at < parser->tokens.count ? parser->partners[at] : at) + 1;
}

// The first of the words that is in no group, or `end`.
uint32_t find_outside_groups(const struct parser *parser, uint32_t at, uint32_t end,
                             const char *words);
// Steps over [[attributes]] and their like.
uint32_t past_attributes(const struct parser *parser, uint32_t at, uint32_t end);

// A piece takes the tokens from `at` to `end` that its children have not. Closing returns `end`.
uint32_t piece_open(struct parser *parser, enum piece_kind kind, uint32_t flags, uint32_t at);
uint32_t piece_close(struct parser *parser, uint32_t end);
uint32_t piece_add(struct parser *parser, enum piece_kind kind, uint32_t at, uint32_t end);

// Those that return a position read one thing, and stop at `end` at the latest.
void parse_expression(struct parser *parser, uint32_t at, uint32_t end);
void parse_test(struct parser *parser, uint32_t start, uint32_t stop, uint32_t flags);
uint32_t parse_statement(struct parser *parser, uint32_t at, uint32_t end);
void parse_statements(struct parser *parser, uint32_t at, uint32_t end);
// A piece that is all one expression.
uint32_t parse_simple(struct parser *parser, enum piece_kind kind, uint32_t flags, uint32_t at,
                      uint32_t end);
bool starts_statement(const struct token *token);

enum scope { SCOPE_FILE, SCOPE_BLOCK, SCOPE_CLASS, SCOPE_CONSTRUCTED_CLASS };
// In a block, reads only the definition of a class or a function, and else returns `at`.
uint32_t parse_declaration(struct parser *parser, uint32_t at, uint32_t end, enum scope scope);
// `body` is its `{` or `try`, or the `:` before its member initializers.
uint32_t parse_function(struct parser *parser, uint32_t at, uint32_t body, uint32_t end,
                        uint32_t flags);
// The position after the clause or expression that starts with `requires`.
uint32_t past_requires(const struct parser *parser, uint32_t at, uint32_t end);

#endif

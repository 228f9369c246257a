// C and C++ text as tokens. Never fails: a quote that is not closed ends with its line.
#ifndef PROFCTL_CLI_SOURCE_TOKENS_H
#define PROFCTL_CLI_SOURCE_TOKENS_H

#include "cli/base/text.h"

enum token_type { TOKEN_END, TOKEN_NEWLINE, TOKEN_COMMENT, TOKEN_WORD, TOKEN_LITERAL, TOKEN_SIGN };

struct token {
    const char *text;
    uint32_t length;
    uint32_t first_line, last_line;
    uint32_t column; // in bytes from 1, as compilers count
    enum token_type type;
};

struct lexer {
    const char *at, *end, *line_start;
    uint32_t line;
};

// A backslash at the end of a line joins it to the next, so no TOKEN_NEWLINE lies between them.
struct token lexer_next(struct lexer *lexer);

// Whether the token is one of the words, which are separated by spaces.
bool token_is(const struct token *token, const char *words);

static inline bool is_sign(const struct token *token, char sign) {
    return token->type == TOKEN_SIGN && token->length == 1 && token->text[0] == sign;
}

static inline bool opens_bracket(const struct token *token) {
    return is_sign(token, '(') || is_sign(token, '[') || is_sign(token, '{');
}

static inline bool closes_bracket(const struct token *token) {
    return is_sign(token, ')') || is_sign(token, ']') || is_sign(token, '}');
}

// Words that are followed by parentheses, yet neither call nor declare a function.
bool is_annotation(const struct token *token);
// Whether two tokens are spelled alike.
bool same_text(const struct token *a, const struct token *b);

#endif

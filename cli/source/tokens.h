// C and C++ text as tokens. Never fails: a quote that is not closed ends with its line.
#ifndef PROFCTL_CLI_SOURCE_TOKENS_H
#define PROFCTL_CLI_SOURCE_TOKENS_H

#include "cli/base/text.h"

enum token_type { TOKEN_END, TOKEN_NEWLINE, TOKEN_COMMENT, TOKEN_WORD, TOKEN_LITERAL, TOKEN_SIGN };

struct token {
    enum token_type type;
    const char *text;
    size_t length;
    uint32_t first_line, last_line;
};

struct lexer {
    const char *at, *end;
    uint32_t line;
};

// A backslash at the end of a line joins it to the next, so no TOKEN_NEWLINE lies between them.
struct token lexer_next(struct lexer *lexer);

// Whether the token is one of the words, which are separated by spaces.
bool token_is(const struct token *token, const char *words);

static inline bool is_sign(const struct token *token, char sign) {
    return token->type == TOKEN_SIGN && token->length == 1 && token->text[0] == sign;
}

// Words that are followed by parentheses, yet neither call nor declare a function.
bool is_annotation(const struct token *token);
// A word with no small letter.
bool looks_like_macro(const struct token *token);
// Whether `token`, after `previous`, calls, assigns or jumps.
bool token_acts(const struct token *token, const struct token *previous);

#endif

#include "cli/source/tokens.h"

#include <ctype.h>

static char peek(const struct lexer *lexer, size_t ahead) {
    return ahead < (size_t)(lexer->end - lexer->at) ? lexer->at[ahead] : '\n';
}

static void move_to(struct lexer *lexer, const char *stop) {
    for (stop = stop < lexer->end ? stop : lexer->end; lexer->at < stop; lexer->at++) {
        if (*lexer->at == '\n') {
            lexer->line++;
            lexer->line_start = lexer->at + 1;
        }
    }
}

static void move_past(struct lexer *lexer, const char *text, size_t length) {
    const char *found = memmem(lexer->at, lexer->end - lexer->at, text, length);
    move_to(lexer, found ? found + length : lexer->end);
}

static bool is_blank(char byte) {
    return byte != '\n' && (unsigned char)byte <= ' ';
}

static bool skip_splice(struct lexer *lexer) {
    if (peek(lexer, 0) != '\\')
        return false;
    size_t length = 1;
    while (is_blank(peek(lexer, length)))
        length++;
    if (peek(lexer, length) != '\n')
        return false;
    move_past(lexer, "\n", 1);
    return true;
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (unsigned char)byte > 127;
}

static void skip_quoted(struct lexer *lexer) {
    char quote = *lexer->at++;
    while (peek(lexer, 0) != '\n') {
        if (skip_splice(lexer))
            continue;
        char byte = *lexer->at++;
        if (byte == quote)
            return;
        lexer->at += byte == '\\';
    }
}

static void skip_raw_string(struct lexer *lexer) {
    char closer[20] = ")";
    size_t length = 1;
    for (; length <= 16 && !strchr("() \\\n", peek(lexer, length)); length++)
        closer[length] = peek(lexer, length);
    closer[length] = '"';
    if (peek(lexer, length) == '(')
        move_past(lexer, closer, length + 1);
    else
        skip_quoted(lexer);
}

static enum token_type skip_word(struct lexer *lexer) {
    struct token word = {.type = TOKEN_WORD, .text = lexer->at};
    bool is_number = isdigit((unsigned char)*lexer->at);
    while (is_word_byte(peek(lexer, 0)) ||
           (is_number &&
            (peek(lexer, 0) == '.' || (peek(lexer, 0) == '\'' && is_word_byte(peek(lexer, 1))))))
        lexer->at++;
    word.length = lexer->at - word.text;
    if (peek(lexer, 0) != '"' || !token_is(&word, "R LR uR UR u8R"))
        return is_number ? TOKEN_LITERAL : TOKEN_WORD;
    skip_raw_string(lexer);
    return TOKEN_LITERAL;
}

// ">>" stays two signs, since it also closes two templates.
static size_t sign_length(const struct lexer *lexer) {
    char first = peek(lexer, 0), second = peek(lexer, 1);
    if ((first == '<' || first == '>') && second == first && peek(lexer, 2) == '=')
        return 3;
    bool doubled = second == first && strchr(":+-<&|#", first);
    bool with_equals = second == '=' && strchr("=!<>+-*/%&|^", first);
    return doubled || with_equals || (first == '-' && second == '>') ? 2 : 1;
}

static enum token_type skip_token(struct lexer *lexer) {
    char first = *lexer->at;
    if (first == '/' && peek(lexer, 1) == '*') {
        lexer->at += 2;
        move_past(lexer, "*/", 2);
        return TOKEN_COMMENT;
    }
    if (first == '/' && peek(lexer, 1) == '/') {
        while (peek(lexer, 0) != '\n')
            if (!skip_splice(lexer))
                lexer->at++;
        return TOKEN_COMMENT;
    }
    if (first == '"' || first == '\'') {
        skip_quoted(lexer);
        return TOKEN_LITERAL;
    }
    if (is_word_byte(first))
        return skip_word(lexer);
    lexer->at += sign_length(lexer);
    return TOKEN_SIGN;
}

struct token lexer_next(struct lexer *lexer) {
    do {
        while (is_blank(peek(lexer, 0)))
            lexer->at++;
    } while (skip_splice(lexer));
    struct token token = {lexer->at, 0, lexer->line, lexer->line, lexer->at - lexer->line_start + 1,
                          TOKEN_END};
    if (lexer->at == lexer->end)
        return token;
    if (*lexer->at == '\n') {
        token.type = TOKEN_NEWLINE;
        move_to(lexer, lexer->at + 1);
        return token;
    }
    token.type = skip_token(lexer);
    token.length = lexer->at - token.text;
    token.last_line = lexer->line;
    return token;
}

bool token_is(const struct token *token, const char *words) {
    if (token->type != TOKEN_WORD && token->type != TOKEN_SIGN)
        return false;
    for (const char *at = words; (at = strchr(at, token->text[0])); at++)
        if ((at == words || at[-1] == ' ') && strncmp(at, token->text, token->length) == 0 &&
            (at[token->length] == ' ' || !at[token->length]))
            return true;
    return false;
}

bool is_annotation(const struct token *token) {
    return token_is(token, "__attribute__ __attribute __declspec alignas _Alignas decltype typeof "
                           "__typeof__ __typeof sizeof alignof _Alignof noexcept _Pragma __pragma "
                           "static_assert _Static_assert _Atomic __has_attribute __has_builtin "
                           "__has_feature __has_include __has_cpp_attribute defined __alignof__ "
                           "__builtin_offsetof __builtin_types_compatible_p explicit");
}

bool same_text(const struct token *a, const struct token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

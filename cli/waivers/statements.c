#include "cli/waivers/statements.h"

#include "cli/source/pieces.h"

// Without comments, and with one space wherever the tokens do not touch.
static void add_text(const struct token *tokens, const struct chunk *chunk, struct buffer *text) {
    for (const struct token *token = tokens + chunk->first; token <= tokens + chunk->last;
         token++) {
        if (text->size && token[-1].text + token[-1].length != token->text)
            buffer_add_text(text, " ");
        buffer_add(text, token->text, token->length);
    }
}

static const char *matching_pattern(const struct waiving *waiving, const struct token *tokens,
                                    const struct chunk *chunk) {
    struct buffer text = {0};
    const char *found = NULL;
    add_text(tokens, chunk, &text);
    ARRAY_EACH (pattern, &waiving->patterns)
        if (!found && regexec(pattern->compiled, text.data, 0, NULL, 0) == 0)
            found = pattern->text;
    buffer_free(&text);
    return found;
}

const char **match_statements(const struct waiving *waiving, const struct side *side) {
    const struct source *source = side->sources.items;
    const char **patterns = xcalloc(source->lines.count + 1, sizeof *patterns), *pattern = NULL;
    bool *has_other_code = xcalloc(source->lines.count + 1, sizeof *has_other_code);
    int depth = 0; // of the parentheses of a statement that matched: a brace does not end that
    ARRAY_EACH (chunk, &side->chunks) {
        if (depth <= 0 || chunk->scope != chunk[-1].scope) {
            pattern = matching_pattern(waiving, source->tokens.items, chunk);
            depth = 0;
        }
        for (uint32_t i = chunk->first; i <= chunk->last; i++) {
            const struct token *token = &source->tokens.items[i];
            depth += pattern ? is_sign(token, '(') - is_sign(token, ')') : 0;
            for (uint32_t line = token->first_line;
                 token_is_code(token) && line <= token->last_line && line <= source->lines.count;
                 line++) {
                has_other_code[line] |= !pattern;
                patterns[line] = has_other_code[line] ? NULL : pattern;
            }
        }
    }
    free(has_other_code);
    return patterns;
}

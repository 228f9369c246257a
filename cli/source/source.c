#include "cli/source/source.h"

#include "cli/base/file.h"
#include "cli/source/language.h"
#include "cli/source/scan.h"

void scan_add_token(struct scan *scan, const struct token *token) {
    struct source *source = scan->source;
    ARRAY_ADD(&source->tokens, *token);
    for (uint32_t i = token->first_line; i <= token->last_line && i <= source->lines.count; i++)
        source->lines.items[i - 1].has_text = true;
}

void scan_finish_lines(struct scan *scan, uint32_t last) {
    struct source_line *lines = scan->source->lines.items;
    int64_t count = (int64_t)scan->source->lines.count;
    for (; scan->done_lines < last && scan->done_lines < count; scan->done_lines++) {
        struct source_line *line = &lines[scan->done_lines];
        int64_t taken = scan->done_lines + scan->line_shift;
        line->group = scan->group;
        line->is_renumbered |= scan->is_abroad || scan->line_shift;
        if (!scan->is_abroad && scan->line_shift && line->has_text && taken >= 0 && taken < count)
            lines[taken].is_renumbered = true;
    }
}

static void scan_c(struct scan *scan) {
    bool at_line_start = true;
    for (struct token token; (token = lexer_next(&scan->lexer)).type != TOKEN_END;) {
        if (token.type == TOKEN_COMMENT) {
            scan_comment(scan, &token);
        } else if (token.type == TOKEN_NEWLINE) {
            at_line_start = true;
        } else if (at_line_start && is_sign(&token, '#')) {
            scan_directive(scan);
        } else {
            scan_add_token(scan, &token);
            scan->brackets += opens_bracket(&token) - closes_bracket(&token);
            at_line_start = false;
        }
    }
}

void source_scan(struct source *source, const char *path, struct buffer *text) {
    size_t size = text->size;
    *source = (struct source){.text = buffer_take(text)};
    const char *start = source->text + byte_order_mark_size(source->text, size);
    struct scan scan = {source, path, .lexer = {start, source->text + size, start, 1}};
    for (const char *at = source->text; at < scan.lexer.end; at++)
        if (*at == '\n' || at + 1 == scan.lexer.end)
            ARRAY_ADD(&source->lines, {0});

    enum language language = language_of(path);
    source->is_fortran = language == LANGUAGE_FIXED_FORTRAN || language == LANGUAGE_FREE_FORTRAN;
    if (source->is_fortran)
        scan_fortran(&scan, language == LANGUAGE_FIXED_FORTRAN);
    else
        scan_c(&scan);
    scan_finish_lines(&scan, UINT32_MAX);
    apply_markers(&scan);
    ARRAY_FREE(&scan.markers);
    ARRAY_FREE(&scan.brackets_before);
    ARRAY_FREE(&scan.brackets_after);
}

bool source_text_read(const char *path, struct buffer *text) {
    bool ok = file_is_regular(path) && file_read(path, 1U << 30, text, NULL);
    if (!ok)
        buffer_free(text);
    return ok;
}

const struct source_line *source_line(const struct source *source, uint32_t number) {
    static const struct source_line blank;
    return number && number <= source->lines.count ? &source->lines.items[number - 1] : &blank;
}

const struct token *source_token_at(const struct source *source, uint32_t line, uint32_t column) {
    const struct token *tokens = source->tokens.items;
    size_t passed = COUNT_LEADING(token, tokens, source->tokens.count,
                                  token->first_line < line ||
                                      (token->first_line == line && token->column <= column));
    if (passed && tokens[passed - 1].first_line == line)
        return &tokens[passed - 1];
    // A compiler may place a token at the backslash that ends the line before it.
    if (passed < source->tokens.count && tokens[passed].first_line == line)
        return &tokens[passed];
    return passed && tokens[passed - 1].last_line >= line ? &tokens[passed - 1] : NULL;
}

int macro_parameter(const struct source *source, const struct source_macro *macro,
                    const struct token *token) {
    int index = 0;
    for (uint32_t i = macro->name + 2; i < macro->body && token->type == TOKEN_WORD; i++) {
        const struct token *parameter = &source->tokens.items[i];
        if (same_text(parameter, token) ||
            (is_sign(parameter, '.') && token_is(token, "__VA_ARGS__")))
            return index;
        index += is_sign(parameter, ',');
    }
    return -1;
}

void source_free(struct source *source) {
    free(source->text);
    ARRAY_FREE(&source->tokens);
    ARRAY_FREE(&source->lines);
    ARRAY_FREE(&source->macros);
    ARRAY_FREE(&source->groups);
    ARRAY_FREE(&source->exclusions);
    ARRAY_FREE(&source->stray_markers);
}

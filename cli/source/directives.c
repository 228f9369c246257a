// Preprocessor directives: macros, the groups of conditionals, and #line.
#include "cli/source/scan.h"

struct directive {
    struct scan *scan;
    struct token token;
    uint32_t first_line;
    const char *end; // of the last token that was passed
};

static bool ends_directive(const struct token *token) {
    return token->type == TOKEN_NEWLINE || token->type == TOKEN_END;
}

// Stays on the end of the directive.
static bool advance(struct directive *directive) {
    if (ends_directive(&directive->token))
        return false;
    if (directive->token.text)
        directive->end = directive->token.text + directive->token.length;
    while ((directive->token = lexer_next(&directive->scan->lexer)).type == TOKEN_COMMENT)
        scan_comment(directive->scan, &directive->token);
    return !ends_directive(&directive->token);
}

static void read_macro(struct directive *directive) {
    struct scan *scan = directive->scan;
    struct source *source = scan->source;
    if (!advance(directive))
        return;
    struct source_macro macro = {source->tokens.count, .first_line = directive->first_line};
    bool in_parameters = scan->lexer.at < scan->lexer.end && *scan->lexer.at == '(';
    scan_add_token(scan, &directive->token);
    for (macro.body = source->tokens.count; advance(directive);) {
        scan_add_token(scan, &directive->token);
        macro.body += in_parameters;
        in_parameters &= !is_sign(&directive->token, ')');
    }
    macro.end = source->tokens.count;
    macro.last_line = directive->token.last_line;
    ARRAY_ADD(&source->macros, macro);
    for (uint32_t i = macro.first_line; i <= macro.last_line && i <= source->lines.count; i++)
        source->lines.items[i - 1].macro = source->macros.count;
}

// One with no name stays in the file that it is in.
static void read_line_directive(struct directive *directive) {
    struct scan *scan = directive->scan;
    int64_t number = (uint32_t)strtoul(directive->token.text, NULL, 10);
    scan_finish_lines(scan, directive->token.last_line);
    scan->line_shift = number - directive->token.last_line - 1;
    if (advance(directive) && directive->token.text[0] == '"' && directive->token.length > 1) {
        char *name = xstrndup(directive->token.text + 1, directive->token.length - 2);
        scan->is_abroad = !equal(lbasename(name), lbasename(scan->path));
        free(name);
    }
}

// Returns the first choice of its conditional.
static uint32_t close_group(struct scan *scan) {
    struct source_group *group = &scan->source->groups.items[scan->group - 1];
    int64_t before = scan->brackets_before.items[scan->group - 1];
    group->last_line = scan->done_lines;
    group->is_lopsided = scan->brackets != before;
    scan->brackets_after.items[scan->group - 1] = scan->brackets;
    scan->brackets = before;
    scan->group = group->parent;
    return group->first_choice;
}

static void read_conditional(struct directive *directive) {
    struct scan *scan = directive->scan;
    struct source *source = scan->source;
    bool starts = token_is(&directive->token, "if ifdef ifndef");
    const char *start = directive->token.text;
    bool ends = token_is(&directive->token, "endif");
    if (!starts && !scan->group)
        return;
    scan_finish_lines(scan, directive->first_line - 1);
    uint32_t first_choice = starts ? source->groups.count + 1 : close_group(scan);
    bool is_if_0 = starts && advance(directive) && directive->token.length == 1 &&
                   directive->token.text[0] == '0' && !advance(directive);
    while (advance(directive))
        continue;
    scan_finish_lines(scan, directive->token.last_line);
    if (ends) {
        scan->brackets = scan->brackets_after.items[first_choice - 1];
        return;
    }
    ARRAY_ADD(&source->groups, {directive->token.last_line + 1,
                                source->lines.count,
                                scan->group,
                                first_choice,
                                {(const uint8_t *)start, directive->end - start},
                                is_if_0,
                                false});
    ARRAY_ADD(&scan->brackets_before, scan->brackets);
    ARRAY_ADD(&scan->brackets_after, 0);
    scan->group = source->groups.count;
}

void scan_directive(struct scan *scan) {
    struct directive directive = {scan, {.type = TOKEN_SIGN}, scan->lexer.line, NULL};
    advance(&directive);
    if (token_is(&directive.token, "define") && !scan->source->is_fortran)
        read_macro(&directive);
    else if (token_is(&directive.token, "if ifdef ifndef else elif elifdef elifndef endif"))
        read_conditional(&directive);
    else if ((!token_is(&directive.token, "line") || advance(&directive)) &&
             directive.token.type == TOKEN_LITERAL)
        read_line_directive(&directive);
    while (advance(&directive))
        continue;
}

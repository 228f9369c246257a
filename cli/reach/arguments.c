// From a parameter in a macro's definition to the argument that one use gives for it.
#include "cli/reach/form.h"

struct argument find_argument(const struct frame *frame, uint32_t token) {
    struct argument found = {0, 0};
    if (!frame->macro || frame->site.token == NO_PIECE)
        return found;
    const struct source *definition = frame->file->pieces->source,
                        *use = frame->site_file->pieces->source;
    int index = macro_parameter(definition, frame->macro, &definition->tokens.items[token]),
        depth = 0;
    if (index < 0 || is_sign(&definition->tokens.items[token - 1], '#'))
        return found;
    // The last parameter of a variadic macro takes the rest.
    bool is_last = true;
    for (uint32_t i = frame->macro->name, left = index + 1; i < frame->macro->body; i++)
        is_last &= !is_sign(&definition->tokens.items[i], ',') || --left;
    for (uint32_t i = frame->site.token + 1; i < use->tokens.count; i++) {
        const struct token *at = &use->tokens.items[i];
        depth += is_sign(at, '(') - is_sign(at, ')');
        bool parts = depth == 1 && (is_sign(at, ',') || i == frame->site.token + 1);
        if (found.first && (depth <= 0 || (parts && !is_last)))
            return (struct argument){found.first, i};
        if (depth <= 0)
            break;
        if (parts && index-- == 0)
            found.first = i + 1;
    }
    return (struct argument){0, 0};
}

bool has_name(const struct frame *frame, const struct form_file *file, struct argument tokens,
              const char *name) {
    for (uint32_t i = tokens.first; i < tokens.end; i++) {
        struct argument argument = find_argument(frame, i);
        if (argument.end ? has_name(frame->parent, frame->site_file, argument, name)
                         : token_is(&file->pieces->source->tokens.items[i], name))
            return true;
    }
    return false;
}

// The first comma or operator that is outside all brackets, or the end.
static uint32_t find_outer(const struct token *all, struct argument tokens, const char *signs) {
    uint32_t at = tokens.first;
    for (int depth = 0; at < tokens.end && (depth || !token_is(&all[at], signs)); at++)
        depth += opens_bracket(&all[at]) - closes_bracket(&all[at]);
    return at;
}

bool is_negation(const struct frame *frame, const struct form_file *file, struct argument tokens) {
    const struct token *all = file->pieces->source->tokens.items;
    bool is_negated = false;
    for (tokens.first += token_is(&all[tokens.first], "while"); tokens.first < tokens.end;) {
        uint32_t comma = find_outer(all, tokens, ",");
        struct argument inside = {tokens.first + 1, tokens.end};
        if (comma < tokens.end) {
            tokens.first = comma + 1;
        } else if (find_outer(all, tokens, "== != < > <= >= & | ^ + - * / % ?") < tokens.end) {
            break;
        } else if (token_is(&all[tokens.first], "! not")) {
            is_negated = !is_negated;
            tokens = inside;
        } else if (is_sign(&all[tokens.first], '(') &&
                   find_outer(all, inside, ")") + 1 == tokens.end) {
            tokens = (struct argument){inside.first, inside.end - 1};
        } else {
            struct argument given = find_argument(frame, tokens.first);
            return is_negated ^ (given.end && inside.first == inside.end &&
                                 is_negation(frame->parent, frame->site_file, given));
        }
    }
    return is_negated;
}

#include "cli/reach/untaken.h"

#include "cli/base/shortened.h"

enum { LONGEST_CONDITION = 80 };

static void parse(struct branch_names *names, const char *path) {
    struct buffer text = {0};
    names->is_parsed = true;
    if (!source_text_read(path, &text)) {
        buffer_free(&text);
        return;
    }
    source_scan(&names->source, path, &text);
    pieces_find(&names->pieces, &names->source, NULL);
    ARRAY_EACH (piece, &names->pieces) {
        if (piece->kind == PIECE_LABEL)
            *map_place(&names->labels, &piece->first, sizeof piece->first) = piece;
        if (piece->kind != PIECE_SWITCH &&
            (piece->kind != PIECE_TEST || piece->flags & PIECE_HAS_NO_BRANCHES))
            continue;
        uint32_t group = branch_group(&names->pieces, piece);
        *map_place(&names->conditions, &group, sizeof group) = piece;
    }
}

// Spaced as it was written, without comments and line breaks.
static char *spell(const struct branch_names *names, const struct piece *piece) {
    const struct token *first = &names->source.tokens.items[piece->first];
    const struct token *last = &names->source.tokens.items[piece->last];
    if (token_is(first, "while"))
        first += 2, last--;
    else if (piece->kind == PIECE_LABEL && is_sign(last, ':'))
        last--;
    struct buffer text = {0};
    for (const struct token *token = first; token <= last && text.size <= LONGEST_CONDITION;
         token++) {
        if (token > first && token[-1].text + token[-1].length != token->text)
            buffer_add_byte(&text, ' ');
        buffer_add(&text, token->text, token->length);
    }
    char *whole = buffer_take(&text), *start = shortened(whole, LONGEST_CONDITION);
    free(whole);
    return start;
}

// The branches are those of one group. False if the source has no such condition or switch.
static bool describe_group(const struct branch_names *names, const struct branch *first,
                           const struct branch *end, struct untaken_branches *untaken) {
    const struct piece *piece = map_get(&names->conditions, &first->group, sizeof first->group);
    if (!piece || names->source.tokens.items[first->group / 2].first_line != first->line)
        return false;
    if (piece->kind != PIECE_SWITCH) {
        if (end - first == 2 && (!first[0].is_taken || !first[1].is_taken))
            ARRAY_ADD(untaken,
                      {spell(names, piece), first[0].is_taken   ? "was never false"
                                            : first[1].is_taken ? "was never true"
                                                                : "was never true or false"});
        return end - first == 2;
    }
    for (const struct branch *branch = first; branch < end; branch++) {
        const struct piece *label = map_get(&names->labels, &branch->index, sizeof branch->index);
        if (!label)
            return false;
        if (!branch->is_taken)
            ARRAY_ADD(untaken, {spell(names, label), "was never taken"});
    }
    return true;
}

struct untaken_branches untaken_branches_find(struct branch_names *names, const char *path,
                                              const struct branch *branches, size_t count) {
    struct untaken_branches untaken = {0};
    if (!names->is_parsed)
        parse(names, path);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && branches[end].group == branches[first].group)
            end++;
        if (!describe_group(names, branches + first, branches + end, &untaken)) {
            untaken_branches_free(&untaken);
            break;
        }
    }
    return untaken;
}

void untaken_branches_free(struct untaken_branches *untaken) {
    ARRAY_EACH (branch, untaken)
        free(branch->source);
    ARRAY_FREE(untaken);
}

void branch_names_free(struct branch_names *names) {
    map_free(&names->conditions, NULL);
    map_free(&names->labels, NULL);
    pieces_free(&names->pieces);
    source_free(&names->source);
}

#include "cli/source/anchors.h"

#include "cli/source/pieces.h"

static bool touches(const struct line_range *changed, size_t count, uint32_t first, uint32_t last) {
    size_t next = COUNT_LEADING(range, changed, count, range->last < first);
    return next < count && changed[next].first <= last;
}

// Empty if the piece needs none.
static struct line_range find_anchor(const struct pieces *pieces, uint32_t at,
                                     const struct line_range *changed, size_t count) {
    const struct piece *piece = &pieces->items[at];
    const struct token *tokens = pieces->source->tokens.items;
    struct line_range lines = {tokens[piece->first].first_line, tokens[piece->last].last_line},
                      none = {1, 0};
    if (!(piece->flags & PIECE_IS_ROOT) || piece->kind == PIECE_ARGUMENT ||
        !touches(changed, count, lines.first, lines.last))
        return none;
    if (piece->kind == PIECE_STATEMENT) // a table of constants has no piece in it
        return piece->end > at + 1 || piece->parent != NO_PIECE || lines.last - lines.first < 4
                   ? lines
                   : (struct line_range){lines.first, lines.first};
    if (piece->kind != PIECE_FUNCTION)
        return piece->kind == PIECE_DEFINITION ? lines : none;
    uint32_t body = at;
    EACH_CHILD (child, pieces, at)
        body = child;
    uint32_t brace = tokens[pieces->items[body].first].first_line;
    return touches(changed, count, brace, lines.last) ? none : (struct line_range){brace, brace};
}

static int compare_ranges(const void *left, const void *right) {
    return ORDER(((const struct line_range *)left)->first,
                 ((const struct line_range *)right)->first);
}

struct line_ranges lines_with_anchors(const char *path, const struct line_range *changed,
                                      size_t count) {
    struct line_ranges all = {0};
    struct buffer text = {0};
    struct source source = {0};
    struct pieces pieces;
    if (path && source_text_read(path, &text))
        source_scan(&source, path, &text);
    pieces_find(&pieces, &source, NULL);
    for (size_t i = 0; i < count; i++)
        ARRAY_ADD(&all, changed[i]);
    for (uint32_t at = 0; at < pieces.count; at++) {
        struct line_range anchor = find_anchor(&pieces, at, changed, count);
        if (anchor.first <= anchor.last)
            ARRAY_ADD(&all, anchor);
    }
    pieces_free(&pieces);
    source_free(&source);

    ARRAY_SORT(&all, compare_ranges);
    size_t kept = 0;
    ARRAY_EACH (range, &all) {
        struct line_range *last = kept ? &all.items[kept - 1] : NULL;
        if (last && range->first <= last->last + 1)
            last->last = range->last > last->last ? range->last : last->last;
        else
            all.items[kept++] = *range;
    }
    all.count = kept;
    return all;
}

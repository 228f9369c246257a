#include "cli/verdict/counted_lines.h"

static struct line_range lines_of(const struct line_classifier *classifier, uint32_t at) {
    const struct piece *piece = &classifier->pieces.items[at];
    const struct token *tokens = classifier->source.tokens.items;
    return (struct line_range){tokens[piece->first].first_line, tokens[piece->last].last_line};
}

// The first and last line of a nested piece may have the counts of the one around it.
static bool has_count(const struct line_classifier *classifier, uint32_t at) {
    struct line_range lines = lines_of(classifier, at);
    bool is_nested =
        classifier->pieces.items[at].parent != NO_PIECE && lines.last > lines.first + 1;
    return evidence_has_count(classifier->evidence, lines.first + is_nested,
                              lines.last - is_nested);
}

static bool group_has_count(const struct line_classifier *classifier, uint32_t number) {
    uint32_t group = source_line(&classifier->source, number)->group;
    const struct source_group *range = group ? &classifier->source.groups.items[group - 1] : NULL;
    return !range || evidence_has_count(classifier->evidence, range->first_line, range->last_line);
}

static bool is_discarded(const struct line_classifier *classifier, uint32_t at) {
    const struct piece *pieces = classifier->pieces.items;
    for (; !(pieces[at].flags & PIECE_IS_ROOT) && pieces[at].parent != NO_PIECE;
         at = pieces[at].parent) {
        const struct piece *above = &pieces[pieces[at].parent];
        if (above->kind == PIECE_IF && pieces[at].kind == PIECE_BLOCK &&
            token_is(&classifier->source.tokens.items[above->first + 1], "constexpr") &&
            !has_count(classifier, at))
            return true;
    }
    return false;
}

static enum line_state state_without_count(const struct line_classifier *classifier,
                                           uint32_t number) {
    const struct classified_line *line = classified_line(classifier, number);
    enum line_state state = classifier_state(classifier, number);
    if (state == LINE_NO_CODE && line->is_macro_use && line->is_in_emitted)
        return LINE_NOT_MEASURED;
    if (state == LINE_NO_CODE || state == LINE_NEVER_COMPILED || line->piece == NO_PIECE ||
        (source_line(&classifier->source, number)->is_renumbered &&
         !classifier->evidence->has_clang_mapping))
        return state;
    uint32_t root = piece_root(&classifier->pieces, line->piece);
    const struct piece *piece = &classifier->pieces.items[root];
    if (classifier->source.is_fortran)
        return state;
    if (has_count(classifier, root))
        return !group_has_count(classifier, number) || is_discarded(classifier, line->piece)
                   ? state
                   : LINE_NO_CODE;
    if (piece->kind == PIECE_STATEMENT && !line->is_macro_use)
        return LINE_NO_CODE;
    return piece->kind != PIECE_FUNCTION || (line->is_in_emitted && piece->parent == NO_PIECE)
               ? (line->is_macro_use ? state : LINE_NOT_MEASURED)
               : state;
}

// Whether no test could change its count of 0, as with the brace after a `return` that ran.
static bool is_dead_end(const struct line_classifier *classifier, uint32_t number) {
    for (; number && number <= classifier->source.lines.count; number--) {
        const struct covered_line *measured = evidence_line(classifier->evidence, number);
        if (measured && (measured->count || classified_line(classifier, number)->is_code))
            return measured->count;
        if (classified_line(classifier, number - 1)->is_excluded)
            return true;
    }
    return false;
}

// clang's mapping has no region for a lambda that it did not emit, nor for the statements among a
// macro's arguments. They have the count of the code around them.
static enum line_state state_if_counted(const struct line_classifier *classifier, uint32_t number) {
    uint32_t at = classified_line(classifier, number)->piece;
    if (!classifier->evidence->has_clang_mapping || at == NO_PIECE)
        return LINE_RAN;
    const struct piece *pieces = classifier->pieces.items;
    uint32_t root = piece_root(&classifier->pieces, at),
             above = pieces[piece_statement(&classifier->pieces, at)].parent;
    if (pieces[root].kind == PIECE_ARGUMENT && above != root && pieces[above].parent != root)
        return LINE_NOT_MEASURED;
    if (!(pieces[root].flags & PIECE_IS_LAMBDA) || at == root)
        return LINE_RAN;
    struct line_range heading = {lines_of(classifier, root).first,
                                 lines_of(classifier, root + 1).first};
    const struct covered_file *covered = classifier->evidence->covered;
    size_t next = COUNT_LEADING(function, covered->functions.items, covered->functions.count,
                                function->first_line < heading.first);
    return next < covered->functions.count &&
                   covered->functions.items[next].first_line <= heading.last
               ? LINE_RAN
               : LINE_NOT_COMPILED;
}

void judge_counted_line(const struct line_classifier *classifier, bool is_change,
                        struct verdict_line *line) {
    const struct file_evidence *evidence = classifier->evidence;
    const struct source_line *text = source_line(&classifier->source, line->number);
    const struct covered_line *measured = evidence_line(evidence, line->number);
    if (!measured && classified_line(classifier, line->number)->is_macro_use)
        measured = evidence_site(evidence, line->number);
    // GCC obeys #line, and clang's mapping does not.
    if (!measured || (evidence->selected && text->is_renumbered && !evidence->has_clang_mapping)) {
        line->state = state_without_count(classifier, line->number);
        return;
    }
    bool is_blank = line->number <= classifier->source.lines.count && !text->has_text;
    if (measured->count)
        line->state = evidence->is_hit ? state_if_counted(classifier, line->number) : LINE_RAN;
    else if (is_change && (is_blank || (evidence->is_hit && is_dead_end(classifier, line->number))))
        line->state = LINE_NO_CODE;
    else // the compile that escaped may well have run it
        line->state = evidence->escaped ? LINE_NOT_MEASURED : LINE_NOT_RUN;
    line->count = line->state == LINE_RAN ? measured->count : 0;
}

#include "cli/verdict/line_classifier.h"

enum { NAMED_MACRO_LIMIT = 3 };

const struct classified_line *classified_line(const struct line_classifier *classifier,
                                              uint32_t number) {
    return &classifier->lines[number <= classifier->source.lines.count ? number : 0];
}

// Such as TEST(name, ...), but not a declaration that only starts with a macro.
static bool is_macro_use(const struct pieces *pieces, uint32_t at) {
    const struct piece *piece = &pieces->items[at];
    return piece->flags & PIECE_IS_ROOT && piece->end > at + 1 && piece[1].kind == PIECE_CALL &&
           piece[1].first == piece->first && piece[1].last + 1 >= piece->last;
}

// The names of the file's macros that define functions.
static void find_function_macros(const struct line_classifier *classifier, struct map *names) {
    const struct pieces *pieces = &classifier->pieces;
    const struct source *source = &classifier->source;
    ARRAY_EACH (macro, &source->macros) {
        uint32_t root = pieces->definitions[macro - source->macros.items];
        const struct token *name = &source->tokens.items[macro->name];
        for (uint32_t i = root; root != NO_PIECE && i < pieces->items[root].end; i++)
            if (pieces->items[i].kind == PIECE_FUNCTION)
                *map_place(names, name->text, name->length) = macro;
    }
}

static void classify_tokens(struct line_classifier *classifier) {
    const struct pieces *pieces = &classifier->pieces;
    const struct source *source = &classifier->source;
    struct map function_macros = {0};
    find_function_macros(classifier, &function_macros);
    ARRAY_EACH (token, &source->tokens) {
        uint32_t owner = pieces->owners[token - source->tokens.items];
        const struct source_line *place = source_line(source, token->first_line);
        bool is_code = !place->macro && !pieces->is_read[place->group], is_use = false;
        if (!token_is_code(token))
            continue;
        if (owner != NO_PIECE) {
            const struct piece *piece = &pieces->items[piece_statement(pieces, owner)];
            const struct token *name = &source->tokens.items[piece->first];
            is_use =
                piece->flags & PIECE_MAY_BE_IDLE && is_macro_use(pieces, piece - pieces->items);
            is_code = piece_may_be_code(piece) &&
                      (!(piece->flags & PIECE_MAY_BE_IDLE) ||
                       (piece->flags & PIECE_CALLS_ONCE &&
                        !classifier->lines[token->first_line].is_in_emitted) ||
                       (is_use && map_get(&function_macros, name->text, name->length)));
        }
        for (uint32_t i = token->first_line; i <= token->last_line && i <= source->lines.count;
             i++) {
            struct classified_line *line = &classifier->lines[i];
            line->piece = is_code && !line->is_code ? owner : line->piece;
            line->is_code |= is_code;
            line->is_macro_use |= is_use;
        }
    }
    map_free(&function_macros, NULL);
}

static void exclude_functions(struct line_classifier *classifier) {
    struct source *source = &classifier->source;
    struct source_exclusion *next = source->exclusions.items;
    for (uint32_t at = 0; next && at < classifier->pieces.count; at++) {
        const struct piece *piece = &classifier->pieces.items[at];
        if (piece->kind != PIECE_FUNCTION)
            continue;
        uint32_t first = source->tokens.items[piece->first].first_line,
                 last = source->tokens.items[piece->last].last_line;
        bool is_marked = false;
        for (; next < source->exclusions.items + source->exclusions.count && next->line <= last;
             next++)
            if (next->is_function && next->line >= first) {
                next->first_line = first;
                next->last_line = last;
                is_marked = true;
            }
        for (uint32_t i = first; is_marked && i <= last && i <= source->lines.count; i++)
            classifier->lines[i].is_excluded = true;
        at = piece->end - 1;
    }
}

static int compare_ranges(const void *left, const void *right) {
    return ORDER(((const struct line_range *)left)->first,
                 ((const struct line_range *)right)->first);
}

static void mark_functions(struct line_classifier *classifier, const struct line_range *given,
                           size_t count, bool is_emitted) {
    struct line_range *ranges =
        xmemdup(count ? given : (void *)"", count * sizeof *ranges, (count + 1) * sizeof *ranges);
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    for (size_t i = 0, number = 1; i < count; i++)
        for (number = number > ranges[i].first ? number : ranges[i].first;
             number <= ranges[i].last && number <= classifier->source.lines.count; number++) {
            classifier->lines[number].is_in_function = true;
            classifier->lines[number].is_in_emitted |= is_emitted;
        }
    free(ranges);
}

void classifier_open(struct line_classifier *classifier, const struct file_evidence *evidence) {
    struct buffer text = {0};
    *classifier = (struct line_classifier){.evidence = evidence};
    // Where every line to report has a count, the text matters only for exclusions.
    if (source_text_read(evidence->path, &text) &&
        (evidence->selected || evidence->is_hit || memmem(text.data, text.size, "_EXCL_", 6)))
        source_scan(&classifier->source, evidence->path, &text);
    buffer_free(&text);
    pieces_find(&classifier->pieces, &classifier->source, NULL);
    classifier->lines = xcalloc(classifier->source.lines.count + 1, sizeof *classifier->lines);
    for (uint32_t i = 0; i <= classifier->source.lines.count; i++)
        classifier->lines[i] = (struct classified_line){
            NO_PIECE, .is_excluded = source_line(&classifier->source, i)->excluded};
    exclude_functions(classifier);
    mark_functions(classifier, evidence->emitted_functions.items, evidence->emitted_functions.count,
                   true);
    mark_functions(classifier, evidence->unused_functions.items, evidence->unused_functions.count,
                   false);
    classify_tokens(classifier);
}

void classifier_add_all_functions(struct line_classifier *classifier) {
    const struct source *source = &classifier->source;
    bool *is_read = xcalloc(source->groups.count + 1, sizeof *is_read);
    is_read[0] = true;
    for (uint32_t i = 1; i <= source->lines.count; i++)
        if (reach_of_line(classifier->evidence->reached, i) > REACH_ABSENT)
            for (uint32_t group = source_line(source, i)->group; !is_read[group];
                 group = source->groups.items[group - 1].parent)
                is_read[group] = true;
    for (uint32_t i = 1; i <= source->lines.count; i++) {
        struct classified_line *line = &classifier->lines[i];
        const struct pieces *pieces = &classifier->pieces;
        line->is_in_function |=
            is_read[source_line(source, i)->group] && line->piece != NO_PIECE &&
            !source_line(source, i)->macro &&
            pieces->items[piece_root(pieces, line->piece)].kind == PIECE_FUNCTION;
    }
    free(is_read);
}

void classifier_close(struct line_classifier *classifier) {
    pieces_free(&classifier->pieces);
    source_free(&classifier->source);
    free(classifier->lines);
}

enum line_state classifier_state(const struct line_classifier *classifier, uint32_t number) {
    const struct classified_line *line = classified_line(classifier, number);
    const struct file_evidence *evidence = classifier->evidence;
    const struct pieces *pieces = &classifier->pieces;
    const struct source *source = &classifier->source;
    if (!line->is_code && !(line->is_macro_use && (!evidence->compiled || evidence->escaped)))
        return LINE_NO_CODE;
    // Its compiler tells which lines of a statement have code.
    if (source->is_fortran && line->is_in_emitted)
        return LINE_NO_CODE;
    if (!evidence->compiled)
        return LINE_NEVER_COMPILED;
    if (evidence->escaped || source_line(source, number)->is_renumbered)
        return LINE_NOT_MEASURED;
    if (line->piece == NO_PIECE)
        return LINE_NOT_COMPILED;
    // A function's facts are found by where it ends.
    const struct piece *root = &pieces->items[piece_root(pieces, line->piece)];
    return root->flags & PIECE_OPTS_OUT ||
                   source_line(source, source->tokens.items[root->last].first_line)->is_renumbered
               ? LINE_NOT_MEASURED
               : LINE_NOT_COMPILED;
}

// A constant is no code, but changing one changes the code that uses it.
static void note_constants(const struct line_classifier *classifier,
                           const struct verdict_file *file, struct verdict *verdict) {
    const struct source *source = &classifier->source;
    const struct token *previous = NULL;
    struct buffer names = {0};
    size_t count = 0;
    uint32_t first = 0;
    ARRAY_EACH (line, &file->lines) {
        uint32_t number = source_line(source, line->number)->macro;
        if (!number || line->state != LINE_NO_CODE ||
            classified_line(classifier, line->number)->is_excluded)
            continue;
        const struct source_macro *macro = &source->macros.items[number - 1];
        const struct token *name = &source->tokens.items[macro->name];
        uint32_t root = classifier->pieces.definitions[number - 1];
        bool is_data =
            root == NO_PIECE || (classifier->pieces.items[root].flags & PIECE_MAY_BE_IDLE &&
                                 !reach_of_line(classifier->evidence->reached,
                                                source->tokens.items[macro->body].first_line));
        if (!is_data || macro->name + 1 == macro->end || (previous && same_text(name, previous)))
            continue;
        previous = name;
        first = first ? first : line->number;
        if (count++ < NAMED_MACRO_LIMIT)
            buffer_printf(&names, "%s%.*s", names.size ? ", " : "", (int)name->length, name->text);
    }
    if (count > NAMED_MACRO_LIMIT)
        buffer_printf(&names, " and %zu more", count - NAMED_MACRO_LIMIT);
    if (count)
        verdict_add_problem(verdict, SEVERITY_NOTE, "macro", file->name,
                            "%s:%u: the uses of the changed macro%s %s were not measured",
                            file->name, first, count == 1 ? "" : "s", names.data);
    buffer_free(&names);
}

void classifier_add_problems(const struct line_classifier *classifier,
                             const struct verdict_file *file, struct verdict *verdict) {
    ARRAY_EACH (marker, &classifier->source.stray_markers)
        verdict_add_problem(verdict, SEVERITY_WARNING, "exclusion", file->name,
                            "%s:%u: %s has no partner, so it excludes nothing", file->name,
                            marker->line, marker->name);
    if (classifier->evidence->selected)
        note_constants(classifier, file, verdict);
}

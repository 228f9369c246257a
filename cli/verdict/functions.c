#include "cli/verdict/functions.h"

#include "cli/base/demangle.h"

static uint32_t first_measured_line(const struct verdict_file *file,
                                    const struct covered_function *function) {
    const struct verdict_line *end = file->lines.items + file->lines.count;
    for (const struct verdict_line *line = line_at_or_after(file, function->first_line);
         line < end && line->number <= function->last_line; line++)
        if (line->state == LINE_RAN || line->state == LINE_NOT_RUN)
            return line->number;
    return 0;
}

// Two compilers can give a function other lines, and #if two bodies; to the reader, and to lcov,
// one symbol in one file is one function.
static void add_function(struct verdict_file *file, const struct covered_function *function,
                         uint32_t first_selected_line, struct map *places) {
    void **place = map_place_text(places, function->name);
    if (*place) {
        struct verdict_function *same = &file->functions.items[(uintptr_t)*place - 1];
        same->count = saturating_sum(same->count, function->count);
        if (function->first_line <= same->last_line && function->last_line > same->last_line)
            same->last_line = function->last_line;
        return;
    }
    char *demangled = symbol_demangle(function->name);
    ARRAY_ADD(&file->functions, {.name = demangled ? demangled : xstrdup(function->name),
                                 .symbol = xstrdup(function->name),
                                 .first_line = function->first_line,
                                 .last_line = function->last_line,
                                 .first_selected_line = first_selected_line,
                                 .count = function->count});
    *place = (void *)(uintptr_t)file->functions.count;
}

static uint32_t length_of(const struct verdict_function *function) {
    return function->last_line - function->first_line;
}

static void claim_lines(struct verdict_file *file, uint32_t index) {
    const struct verdict_function *functions = file->functions.items, *function = &functions[index];
    struct verdict_line *end = file->lines.items + file->lines.count;
    for (struct verdict_line *line = line_at_or_after(file, function->first_line);
         line < end && line->number <= function->last_line; line++)
        if (!line->function || length_of(function) < length_of(&functions[line->function - 1]))
            line->function = index + 1;
}

// GCC starts a function at its name, and clang at its brace.
static uint32_t first_line_of_heading(const struct line_classifier *classifier,
                                      const struct covered_function *function) {
    const struct pieces *pieces = &classifier->pieces;
    uint32_t number = function->first_line;
    while (number > 1 && number <= classifier->source.lines.count &&
           classified_line(classifier, number)->piece == NO_PIECE)
        number--;
    uint32_t owner = classified_line(classifier, number)->piece;
    const struct piece *root = owner == NO_PIECE ? NULL : &pieces->items[piece_root(pieces, owner)];
    const struct token *tokens = classifier->source.tokens.items;
    bool is_same = root && root->kind == PIECE_FUNCTION && !(root->flags & PIECE_IS_LAMBDA) &&
                   tokens[root->last].first_line == function->last_line &&
                   function->first_line < function->last_line;
    return is_same && tokens[root->first].first_line < function->first_line
               ? tokens[root->first].first_line
               : function->first_line;
}

void functions_add(struct verdict_file *file, const struct line_classifier *classifier) {
    struct map places = {0};
    ARRAY_EACH (covered, &classifier->evidence->covered->functions) {
        struct covered_function function = *covered;
        if (classifier->evidence->is_hit)
            function.first_line = first_line_of_heading(classifier, covered);
        uint32_t line = first_measured_line(file, &function);
        if (line)
            add_function(file, &function, line, &places);
    }
    map_free(&places, NULL);
    for (uint32_t i = 0; i < file->functions.count; i++)
        claim_lines(file, i);
}

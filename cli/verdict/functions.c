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

// GCC starts a function at its name and clang at its brace, and #if can give it two bodies; to the
// reader, and to lcov, one symbol in one file is one function.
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

void functions_add(struct verdict_file *file, const struct covered_file *covered) {
    struct map places = {0};
    ARRAY_EACH (function, &covered->functions) {
        uint32_t line = first_measured_line(file, function);
        if (line)
            add_function(file, function, line, &places);
    }
    map_free(&places, NULL);
    for (uint32_t i = 0; i < file->functions.count; i++)
        claim_lines(file, i);
}

#include "cli/source/source.h"

#include "cli/base/file.h"
#include "cli/source/language.h"
#include "cli/source/scan.h"

void scan_mark(struct scan *scan, uint32_t first, uint32_t last, enum source_kind kind) {
    for (uint32_t number = first; number <= last && number <= scan->source->lines.count; number++) {
        struct source_line *line = &scan->source->lines.items[number - 1];
        line->kind = kind > line->kind ? kind : line->kind;
    }
}

// Groups and functions are in the order of their first lines, so an inner one comes later.
static void assign_lines(struct source *source) {
    uint32_t group = 0, next_group = 0;
    for (uint32_t number = 1; number <= source->lines.count; number++) {
        while (next_group < source->groups.count &&
               source->groups.items[next_group].first_line <= number)
            group = ++next_group;
        while (group && source->groups.items[group - 1].last_line < number)
            group = source->groups.items[group - 1].parent;
        source->lines.items[number - 1].group = group;
    }
    uint32_t number = 1;
    ARRAY_EACH (function, &source->functions) {
        if (function->last_line > source->lines.count)
            function->last_line = source->lines.count;
        number = function->first_line > number ? function->first_line : number;
        for (; number <= function->last_line; number++)
            source->lines.items[number - 1].function = function - source->functions.items + 1;
    }
}

void source_scan(struct source *source, const char *path, struct span text) {
    *source = (struct source){0};
    if (!text.size)
        return;
    struct lexer lexer = {(const char *)text.data, (const char *)text.data + text.size, 1};
    for (const char *at = lexer.at; at < lexer.end; at++)
        if (*at == '\n' || at + 1 == lexer.end)
            ARRAY_ADD(&source->lines, {0});
    lexer.at += byte_order_mark_size(lexer.at, text.size);

    struct scan scan = {.source = source};
    enum language language = language_of(path);
    if (language == LANGUAGE_FIXED_FORTRAN || language == LANGUAGE_FREE_FORTRAN)
        scan_fortran(&scan, &lexer, language == LANGUAGE_FIXED_FORTRAN);
    else
        scan_c(&scan, &lexer);
    assign_lines(source);
    apply_markers(&scan);
    ARRAY_FREE(&scan.markers);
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

void source_free(struct source *source) {
    ARRAY_EACH (macro, &source->macros)
        free(macro->name);
    ARRAY_FREE(&source->lines);
    ARRAY_FREE(&source->functions);
    ARRAY_FREE(&source->lambdas);
    ARRAY_FREE(&source->macros);
    ARRAY_FREE(&source->groups);
    ARRAY_FREE(&source->stray_markers);
}

#include "cli/report/overcounted.h"

#include "cli/report/line_shapes.h"

static bool function_starts_in(const struct file_evidence *evidence, uint32_t first,
                               uint32_t last) {
    ARRAY_EACH (range, &evidence->emitted_functions)
        if (first <= range->first && range->first <= last)
            return true;
    ARRAY_EACH (range, &evidence->unused_functions)
        if (first <= range->first && range->first <= last)
            return true;
    return false;
}

// The line that closes the block which line `first` ends by opening, or 0.
static uint32_t end_of_block(const struct file_text *text, uint32_t first, uint32_t limit) {
    int depth = 1;
    for (uint32_t number = first + 1; number <= limit; number++)
        for (const char *at = file_text_line(text, number); *at; at++)
            if (!(depth += (*at == '{') - (*at == '}')))
                return number;
    return 0;
}

bool *find_overcounted_lines(const struct file_evidence *evidence, const struct source *source,
                             const struct file_text *text) {
    bool *overcounted = xcalloc(source->lines.count + 1, sizeof *overcounted);
    for (uint32_t number = 1; number < source->lines.count; number++) {
        const struct source_line *line = source_line(source, number);
        const char *words = file_text_line(text, number);
        if (line->kind == SOURCE_MACRO && is_braceless_guard(words) &&
            !strchr(file_text_line(text, number + 1), '{'))
            overcounted[number + 1] = true;
        if (line->kind != SOURCE_CODE || !line->function || !opens_lambda(words))
            continue;
        uint32_t end =
            end_of_block(text, number, source->functions.items[line->function - 1].last_line);
        if (end && !function_starts_in(evidence, number, end))
            for (uint32_t inside = number + 1; inside < end; inside++)
                overcounted[inside] = true;
    }
    return overcounted;
}

#include "cli/verdict/overcounted.h"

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

bool *find_overcounted_lines(const struct file_evidence *evidence, const struct source *source) {
    bool *overcounted = xcalloc(source->lines.count + 1, sizeof *overcounted);
    for (uint32_t number = 1; number <= source->lines.count; number++)
        overcounted[number] = source_line(source, number)->hidden_in_macro;
    ARRAY_EACH (lambda, &source->lambdas)
        if (!function_starts_in(evidence, lambda->first_line, lambda->body_line))
            for (uint32_t number = lambda->body_line + 1; number < lambda->last_line; number++)
                overcounted[number] = true;
    return overcounted;
}

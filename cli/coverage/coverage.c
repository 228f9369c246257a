#include "cli/coverage/coverage.h"

#include "cli/base/text.h"

#pragma weak gcov_evaluate
#pragma weak llvm_evaluate

struct covered_file *coverage_file(struct coverage *coverage, const char *path) {
    void **place = map_place_text(&coverage->files, path);
    if (!*place) {
        struct covered_file *file = xcalloc(1, sizeof *file);
        file->path = coverage->files.items[coverage->files.count - 1].key;
        *place = file;
    }
    return *place;
}

static int compare_lines(const void *left, const void *right) {
    const struct covered_line *a = left, *b = right;
    return ORDER(a->line, b->line);
}

static int compare_functions(const void *left, const void *right) {
    const struct covered_function *a = left, *b = right;
    int order = ORDER(a->first_line, b->first_line);
    return order ? order : strcmp(a->name, b->name);
}

static int compare_outcomes(const void *left, const void *right) {
    const struct covered_outcome *a = left, *b = right;
    int order = ORDER(a->line, b->line);
    order = order ? order : ORDER(a->kind, b->kind);
    order = order ? order : ORDER(a->group, b->group);
    return order ? order : ORDER(a->index, b->index);
}

static uint64_t saturating_sum(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

#define SORT_AND_SUM(array, compare)                                                               \
    do {                                                                                           \
        ARRAY_SORT(array, compare);                                                                \
        size_t kept = 0;                                                                           \
        ARRAY_EACH (item, array) {                                                                 \
            if (kept && compare(&(array)->items[kept - 1], item) == 0)                             \
                item->count = saturating_sum(item->count, (array)->items[--kept].count);           \
            (array)->items[kept++] = *item;                                                        \
        }                                                                                          \
        (array)->count = kept;                                                                     \
    } while (0)

bool coverage_evaluate(const struct record *units, size_t unit_count, const struct tally *tally,
                       struct coverage *coverage, struct error *error) {
    if ((gcov_evaluate && !gcov_evaluate(units, unit_count, tally, coverage, error)) ||
        (llvm_evaluate && !llvm_evaluate(units, unit_count, tally, coverage, error)))
        return false;
    ARRAY_EACH (entry, &coverage->files) {
        struct covered_file *file = entry->value;
        SORT_AND_SUM(&file->lines, compare_lines);
        SORT_AND_SUM(&file->functions, compare_functions);
        SORT_AND_SUM(&file->outcomes, compare_outcomes);
    }
    return true;
}

static void free_file(void *value) {
    struct covered_file *file = value;
    ARRAY_FREE(&file->lines);
    ARRAY_FREE(&file->functions);
    ARRAY_FREE(&file->outcomes);
    free(file);
}

void coverage_free(struct coverage *coverage) {
    map_free(&coverage->files, free_file);
}

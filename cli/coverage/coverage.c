#include "cli/coverage/coverage.h"

#include "cli/base/parallel.h"
#include "cli/base/text.h"

struct covered_file *coverage_file(struct coverage *coverage, const char *path) {
    if (coverage->recent && equal(coverage->recent->path, path))
        return coverage->recent;
    void **place = map_place_text(&coverage->files, path);
    if (!*place) {
        struct covered_file *file = xcalloc(1, sizeof *file);
        file->path = coverage->files.items[coverage->files.count - 1].key;
        *place = file;
    }
    return coverage->recent = *place;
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

static void sort_and_sum(struct coverage *coverage) {
    ARRAY_EACH (entry, &coverage->files) {
        struct covered_file *file = entry->value;
        SORT_AND_SUM(&file->lines, compare_lines);
        SORT_AND_SUM(&file->functions, compare_functions);
        SORT_AND_SUM(&file->outcomes, compare_outcomes);
    }
}

// The compilers number a line's decisions differently, so theirs must never be summed.
static void move_into(struct coverage *coverage, struct coverage *part, uint32_t group_mark) {
    ARRAY_EACH (entry, &part->files) {
        struct covered_file *from = entry->value, *to = coverage_file(coverage, entry->key);
        ARRAY_EACH (line, &from->lines)
            ARRAY_ADD(&to->lines, *line);
        ARRAY_EACH (function, &from->functions)
            ARRAY_ADD(&to->functions, *function);
        ARRAY_EACH (outcome, &from->outcomes)
            ARRAY_ADD(&to->outcomes, *outcome)->group ^= group_mark;
    }
    ARRAY_EACH (site, &part->sites)
        ARRAY_ADD(&coverage->sites, *site);
    coverage_free(part);
}

struct share {
    struct coverage coverage;
    struct error error;
};

struct evaluation {
    const struct record *units;
    size_t unit_count;
    const struct tally *tally;
    struct share llvm, gcov[WORKER_LIMIT];
};

// clang's units share their inline functions, so they are one job. Others are a job each.
static void evaluate_job(size_t index, size_t worker, void *context) {
    struct evaluation *all = context;
    struct share *share = index ? &all->gcov[worker] : &all->llvm;
    if (!index) {
        llvm_evaluate(all->units, all->unit_count, all->tally, &share->coverage, &share->error);
    } else if (!share->error.message) {
        gcov_evaluate(&all->units[index - 1], 1, all->tally, &share->coverage, &share->error);
        probe_evaluate(&all->units[index - 1], all->tally, &share->coverage);
    }
}

static bool take_share(struct share *share, uint32_t group_mark, struct coverage *coverage,
                       struct error *error) {
    bool ok = !share->error.message || fail(error, share->error.status, "%s", share->error.message);
    move_into(coverage, &share->coverage, group_mark);
    error_clear(&share->error);
    return ok;
}

bool coverage_evaluate(const struct record *units, size_t unit_count, const struct tally *tally,
                       struct coverage *coverage, struct error *error) {
    struct evaluation all = {.units = units, .unit_count = unit_count, .tally = tally};
    parallel_for(unit_count + 1, evaluate_job, &all, "evaluating counts");
    bool ok = take_share(&all.llvm, 1U << 31, coverage, error);
    for (size_t worker = 0; worker < WORKER_LIMIT; worker++)
        ok &= take_share(&all.gcov[worker], 0, coverage, error);
    sort_and_sum(coverage);
    return ok;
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
    ARRAY_FREE(&coverage->sites);
    coverage->recent = NULL;
}

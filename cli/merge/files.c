#include "cli/merge/files.h"

// A higher one decides. A build that left a line out can only guess whether it has code.
static int rank_of(const struct verdict_line *line) {
    static const int ranks[LINE_STATE_COUNT] = {
        [LINE_NEVER_COMPILED] = 1, [LINE_NO_CODE] = 3, [LINE_NOT_COMPILED] = 4, [LINE_NOT_RUN] = 5,
        [LINE_NOT_MEASURED] = 6,   [LINE_RAN] = 7,     [LINE_EXCLUDED] = 8};
    return !line->number ? 0 : line->disabled_by ? 2 : ranks[line->state];
}

static int compare_outcomes(const void *left, const void *right) {
    const struct covered_outcome *a = left, *b = right;
    int order = ORDER(a->kind, b->kind);
    order = order ? order : ORDER(a->group, b->group);
    return order ? order : ORDER(a->index, b->index);
}

// A line of one job's file. Its number is 0 if that job has no such line.
struct job_line {
    const struct verdict_file *file;
    struct verdict_line line;
};

static void add_outcomes(struct verdict_file *merged, const struct job_line *from,
                         enum outcome_kind kind) {
    for (uint32_t i = 0; i < from->line.outcome_count; i++)
        if (from->file->outcomes.items[from->line.first_outcome + i].kind == kind)
            ARRAY_ADD(&merged->outcomes, from->file->outcomes.items[from->line.first_outcome + i]);
}

static void sum_equal_outcomes(struct verdict_file *merged, size_t first) {
    struct covered_outcome *outcomes = merged->outcomes.items;
    if (merged->outcomes.count == first)
        return;
    qsort(outcomes + first, merged->outcomes.count - first, sizeof *outcomes, compare_outcomes);
    size_t last = first;
    for (size_t i = first + 1; i < merged->outcomes.count; i++)
        if (compare_outcomes(&outcomes[last], &outcomes[i]))
            outcomes[++last] = outcomes[i];
        else
            outcomes[last].count = saturating_sum(outcomes[last].count, outcomes[i].count);
    merged->outcomes.count = last + 1;
}

// A compiler's own outcomes can be added up only if both jobs have the same ones. Otherwise those
// of the job that took more of its own stand.
static void merge_outcomes(struct verdict_file *merged, const struct job_line both[2],
                           enum outcome_kind kind, bool are_of_source) {
    size_t first = merged->outcomes.count;
    struct ratio a = line_outcomes(both[0].file, &both[0].line, kind),
                 b = line_outcomes(both[1].file, &both[1].line, kind);
    add_outcomes(merged, &both[0], kind);
    add_outcomes(merged, &both[1], kind);
    if (!a.total || !b.total)
        return;
    sum_equal_outcomes(merged, first);
    if (are_of_source || (a.total == b.total && merged->outcomes.count == first + a.total))
        return;
    merged->outcomes.count = first;
    add_outcomes(merged, &both[b.covered * a.total > a.covered * b.total], kind);
}

static int compare_numbers(const void *left, const void *right) {
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void merge_labels(const struct file_merge *merge, struct verdict_file *merged,
                         const struct job_line both[2], struct verdict_line *line) {
    line->first_label = merged->line_labels.count;
    for (int side = 0; side < 2; side++)
        for (uint32_t i = 0; i < both[side].line.label_count; i++) {
            uint32_t label = both[side].file->line_labels.items[both[side].line.first_label + i];
            ARRAY_ADD(&merged->line_labels, side ? merge->labels[label] : label);
        }
    size_t count = merged->line_labels.count - line->first_label;
    uint32_t *labels = count ? &merged->line_labels.items[line->first_label] : NULL;
    if (count)
        qsort(labels, count, sizeof *labels, compare_numbers);
    line->label_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!i || labels[i] != labels[i - 1])
            labels[line->label_count++] = labels[i];
    merged->line_labels.count = line->first_label + line->label_count;
}

static void merge_line(const struct file_merge *merge, struct verdict_file *merged,
                       const struct job_line both[2]) {
    const struct verdict_line *old = &both[0].line, *new = &both[1].line;
    struct verdict_line line = rank_of(new) > rank_of(old) ? *new : *old;
    line.count = saturating_sum(old->count, new->count);
    line.function = old->function ? old->function : new->function;
    if (line.disabled_by && new->disabled_by > old->disabled_by) // the inner one holds for both
        line.disabled_by = new->disabled_by;
    line.first_outcome = merged->outcomes.count;
    if (line.state <= LINE_NOT_RUN) {
        merge_outcomes(merged, both, OUTCOME_BRANCH, merge->has_source_branches);
        merge_outcomes(merged, both, OUTCOME_CONDITION, false);
    }
    line.outcome_count = merged->outcomes.count - line.first_outcome;
    merge_labels(merge, merged, both, &line);
    line.first_job = merged->line_jobs.count;
    for (uint32_t i = 0; i < old->job_count; i++)
        ARRAY_ADD(&merged->line_jobs, both[0].file->line_jobs.items[old->first_job + i]);
    if (new->number &&new->state == LINE_RAN)
        ARRAY_ADD(&merged->line_jobs, merge->job);
    line.job_count = merged->line_jobs.count - line.first_job;
    ARRAY_ADD(&merged->lines, line);
}

static int compare_functions(const void *left, const void *right) {
    const struct verdict_function *a = left, *b = right;
    int order = ORDER(a->first_line, b->first_line);
    return order ? order : strcmp(a->symbol, b->symbol);
}

static void renumber_functions(struct verdict_file *file, const struct map *places,
                               const struct strings *symbols) {
    ARRAY_EACH (line, &file->lines)
        if (line->function && line->function <= symbols->count)
            line->function = (uintptr_t)map_get_text(places, symbols->items[line->function - 1]);
}

// Afterwards the lines of both files refer to the functions of `into`.
static void merge_functions(struct verdict_file *into, struct verdict_file *from) {
    struct strings symbols[2] = {0};
    struct map places = {0};
    ARRAY_EACH (function, &into->functions) {
        strings_add(&symbols[0], function->symbol);
        *map_place_text(&places, function->symbol) = (void *)(uintptr_t)symbols[0].count;
    }
    ARRAY_EACH (function, &from->functions) {
        strings_add(&symbols[1], function->symbol);
        uintptr_t place = (uintptr_t)map_get_text(&places, function->symbol);
        struct verdict_function *same = place ? &into->functions.items[place - 1] : NULL;
        if (!same) {
            ARRAY_ADD(&into->functions, *function);
            function->name = function->symbol = NULL;
            continue;
        }
        same->count = saturating_sum(same->count, function->count);
        if (function->first_selected_line < same->first_selected_line)
            same->first_selected_line = function->first_selected_line;
        same->last_line =
            function->last_line > same->last_line ? function->last_line : same->last_line;
    }
    ARRAY_SORT(&into->functions, compare_functions);
    ARRAY_EACH (function, &into->functions)
        *map_place_text(&places, function->symbol) = (void *)(function + 1 - into->functions.items);
    renumber_functions(into, &places, &symbols[0]);
    renumber_functions(from, &places, &symbols[1]);
    strings_free(&symbols[0]);
    strings_free(&symbols[1]);
    map_free(&places, NULL);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `field` is a member's name.
#define SWAP_FIELD(a, b, field)                                                                    \
    do {                                                                                           \
        __typeof__((a)->field) kept = (a)->field;                                                  \
        (a)->field = (b)->field;                                                                   \
        (b)->field = kept;                                                                         \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static void merge_lines(const struct file_merge *merge, struct verdict_file *into,
                        const struct verdict_file *from) {
    struct verdict_file merged = {0};
    for (size_t i = 0, j = 0; i < into->lines.count || j < from->lines.count;) {
        uint64_t old = i < into->lines.count ? into->lines.items[i].number : UINT64_MAX,
                 new = j < from->lines.count ? from->lines.items[j].number : UINT64_MAX;
        struct job_line both[2] = {{.file = into}, {.file = from}};
        if (old <= new)
            both[0].line = into->lines.items[i++];
        if (new <= old)
            both[1].line = from->lines.items[j++];
        merge_line(merge, &merged, both);
    }
    SWAP_FIELD(into, &merged, lines);
    SWAP_FIELD(into, &merged, outcomes);
    SWAP_FIELD(into, &merged, line_labels);
    SWAP_FIELD(into, &merged, line_jobs);
    verdict_file_free(&merged);
}

void merge_file(const struct file_merge *merge, struct verdict_file *into,
                struct verdict_file *from) {
    bool is_first = !into->lines.count;
    // A note says why all of a file was missed, so it has to hold for each job that built it.
    if (is_first || into->is_unbuilt || (!from->is_unbuilt && !from->note))
        SWAP_FIELD(into, from, note);
    if (!into->removals.count)
        SWAP_FIELD(into, from, removals);
    if (!into->unchanged.count)
        SWAP_FIELD(into, from, unchanged);
    into->stale |= from->stale;
    into->is_unbuilt = from->is_unbuilt && (is_first || into->is_unbuilt);
    merge_functions(into, from);
    merge_lines(merge, into, from);
}

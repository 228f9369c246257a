// The tracefile of lcov 1, which lcov 2 and every other reader accept too.
//
// lcov 2.2 and later refuse a whole file whose functions or branches disagree with its lines, and a
// selection makes that common. So a function counts as called only if one of its lines here ran,
// and what still disagrees is left out. Lines are always written as they are.
#include "cli/formats/formats.h"

#include <inttypes.h>

// A tracefile has no escapes: only the bytes that would end the record are replaced.
static void put_field(FILE *out, const char *text) {
    for (; *text; text++)
        putc_unlocked(*text == '\n' || *text == '\r' ? '?' : *text, out);
    fputc('\n', out);
}

static int compare_starts(const void *left, const void *right) {
    const struct verdict_function *const *a = left, *const *b = right;
    return ORDER((*a)->first_selected_line, (*b)->first_selected_line);
}

static bool is_exported(const struct verdict_file *file, uint32_t number) {
    const struct verdict_line *line = line_at_or_after(file, number);
    return line < file->lines.items + file->lines.count && line_is_exported(line->state);
}

enum function_record { FUNCTION_LEFT_OUT, FUNCTION_NOT_HIT, FUNCTION_HIT };

// To lcov, a function reaches up to the next one, and must be hit if and only if a line there is.
// Those that start on one line are one function. When it demangles, it passes over lambdas.
static enum function_record *choose_records(const struct verdict_file *file) {
    enum function_record *records = xcalloc(file->functions.count + 1, sizeof *records);
    ARRAY(const struct verdict_function *) sorted = {0};
    ARRAY_EACH (function, &file->functions)
        ARRAY_ADD(&sorted, function);
    ARRAY_SORT(&sorted, compare_starts);
    // From the end, because the lines of one that is left out pass to the one before it.
    bool has_hit = false, has_hit_with_lambdas = false;
    for (size_t end = sorted.count, first = end, line = file->lines.count; end; end = first) {
        uint32_t start = sorted.items[end - 1]->first_selected_line;
        bool is_called = false, is_lambda = true;
        for (; first && sorted.items[first - 1]->first_selected_line == start; first--) {
            is_called |= sorted.items[first - 1]->count > 0;
            is_lambda &= strstr(sorted.items[first - 1]->name, "{lambda(") != NULL;
        }
        for (; line && file->lines.items[line - 1].number >= start; line--)
            has_hit |= file->lines.items[line - 1].state == LINE_RAN;
        has_hit_with_lambdas |= has_hit;
        if (!is_exported(file, start) || (has_hit && !is_called) ||
            (!is_lambda && has_hit != has_hit_with_lambdas))
            continue;
        for (size_t i = first; i < end; i++)
            records[sorted.items[i] - file->functions.items] =
                has_hit ? FUNCTION_HIT : FUNCTION_NOT_HIT;
        has_hit = false;
        has_hit_with_lambdas &= is_lambda;
    }
    ARRAY_FREE(&sorted);
    return records;
}

static void write_functions(const struct verdict_file *file, FILE *out) {
    enum function_record *records = choose_records(file);
    struct ratio called = {0};
    ARRAY_EACH (function, &file->functions) {
        if (records[function - file->functions.items] == FUNCTION_LEFT_OUT)
            continue;
        fprintf(out, "FN:%" PRIu32 ",", function->first_selected_line);
        put_field(out, function->symbol);
    }
    ARRAY_EACH (function, &file->functions) {
        enum function_record record = records[function - file->functions.items];
        uint64_t count = record == FUNCTION_HIT ? function->count : 0;
        if (record == FUNCTION_LEFT_OUT)
            continue;
        fprintf(out, "FNDA:%" PRIu64 ",", count);
        put_field(out, function->symbol);
        ratio_add(&called, (struct ratio){count > 0, 1});
    }
    fprintf(out, "FNF:%" PRIu64 "\nFNH:%" PRIu64 "\n", called.total, called.covered);
    free(records);
}

static void write_branches(const struct verdict_file *file, const struct verdict_line *line,
                           FILE *out) {
    const struct covered_outcome *previous = NULL;
    for (uint32_t i = 0, block = 0, branch = 0; i < line->outcome_count; i++) {
        const struct covered_outcome *outcome = &file->outcomes.items[line->first_outcome + i];
        if (outcome->kind != OUTCOME_BRANCH)
            continue;
        block += previous && previous->group != outcome->group;
        previous = outcome;
        fprintf(out, "BRDA:%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",", line->number, block, branch++);
        if (line->count)
            fprintf(out, "%" PRIu64 "\n", outcome->count);
        else
            fputs("-\n", out);
    }
}

static void write_file(const struct verdict_file *file, FILE *out) {
    struct ratio lines = exported_lines(&file->totals);
    if (!lines.total)
        return;
    fputs("TN:\nSF:", out);
    put_field(out, file->path);
    write_functions(file, out);
    struct ratio branches = {0};
    ARRAY_EACH (line, &file->lines) {
        struct ratio taken = line_outcomes(file, line, OUTCOME_BRANCH);
        // To lcov, a line must be hit if and only if one of its branches is.
        if (!line_is_exported(line->state) || (line->count > 0) != (taken.covered > 0))
            continue;
        write_branches(file, line, out);
        ratio_add(&branches, taken);
    }
    fprintf(out, "BRF:%" PRIu64 "\nBRH:%" PRIu64 "\n", branches.total, branches.covered);
    ARRAY_EACH (line, &file->lines)
        if (line_is_exported(line->state))
            fprintf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", line->number, line->count);
    fprintf(out, "LF:%" PRIu64 "\nLH:%" PRIu64 "\nend_of_record\n", lines.total, lines.covered);
}

void write_lcov(const struct verdict *verdict, FILE *out) {
    ARRAY_EACH (file, &verdict->files)
        write_file(file, out);
}

// The tracefile of lcov 1, which lcov 2 and every other reader accept too.
#include "cli/formats/formats.h"

#include <inttypes.h>

// A tracefile has no escapes: only the bytes that would end the record are replaced.
static void put_field(FILE *out, const char *text) {
    for (; *text; text++)
        putc_unlocked(*text == '\n' || *text == '\r' ? '?' : *text, out);
    fputc('\n', out);
}

static void write_functions(const struct verdict_file *file, FILE *out) {
    ARRAY_EACH (function, &file->functions) {
        fprintf(out, "FN:%" PRIu32 ",", function->first_selected_line);
        put_field(out, function->symbol);
    }
    ARRAY_EACH (function, &file->functions) {
        fprintf(out, "FNDA:%" PRIu64 ",", function->count);
        put_field(out, function->symbol);
    }
    fprintf(out, "FNF:%" PRIu64 "\nFNH:%" PRIu64 "\n", file->totals.functions.total,
            file->totals.functions.covered);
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
        if (line->count || outcome->count)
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
    ARRAY_EACH (line, &file->lines)
        write_branches(file, line, out);
    fprintf(out, "BRF:%" PRIu64 "\nBRH:%" PRIu64 "\n", file->totals.branches.total,
            file->totals.branches.covered);
    ARRAY_EACH (line, &file->lines)
        if (line_is_exported(line->state))
            fprintf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", line->number, line->count);
    fprintf(out, "LF:%" PRIu64 "\nLH:%" PRIu64 "\nend_of_record\n", lines.total, lines.covered);
}

void write_lcov(const struct verdict *verdict, FILE *out) {
    ARRAY_EACH (file, &verdict->files)
        write_file(file, out);
}

// Cobertura XML, version 04 of its DTD: a package for each directory and a class for each file.
#include "cli/base/file.h"
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "cli/wording/wording.h"

#include <inttypes.h>
#include <time.h>

static void put_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    put_markup(out, value);
    fputc('"', out);
}

static void put_rate(FILE *out, const char *name, struct ratio ratio) {
    uint64_t rate = ratio.total ? ratio.covered * 10000 / ratio.total : 10000;
    fprintf(out, " %s=\"%" PRIu64 ".%04" PRIu64 "\"", name, rate / 10000, rate % 10000);
}

static void put_rates(FILE *out, struct ratio lines, struct ratio branches) {
    put_rate(out, "line-rate", lines);
    put_rate(out, "branch-rate", branches);
    fputs(" complexity=\"0\"", out);
}

static void write_line(const struct verdict_file *file, const struct verdict_line *line,
                       FILE *out) {
    struct ratio branches = line_outcomes(file, line, OUTCOME_BRANCH);
    fprintf(out, "<line number=\"%" PRIu32 "\" hits=\"%" PRIu64 "\" branch=\"%s\"", line->number,
            line->count, branches.total ? "true" : "false");
    if (branches.total)
        fprintf(out, " condition-coverage=\"%" PRIu64 "%% (%" PRIu64 "/%" PRIu64 ")\"",
                branches.covered * 100 / branches.total, branches.covered, branches.total);
    fputs("/>\n", out);
}

static void write_method(const struct verdict_file *file, const struct verdict_function *function,
                         FILE *out) {
    const struct verdict_line *first = line_at_or_after(file, function->first_line);
    const struct verdict_line *end = line_at_or_after(file, function->last_line + 1);
    struct ratio lines = {0}, branches = {0};
    for (const struct verdict_line *line = first; line < end; line++) {
        ratio_add(&lines, (struct ratio){line->state == LINE_RAN, line_is_exported(line->state)});
        ratio_add(&branches, line_outcomes(file, line, OUTCOME_BRANCH));
    }
    fputs("<method", out);
    put_attribute(out, "name", function->name);
    put_attribute(out, "signature", function->symbol);
    put_rates(out, lines, branches);
    // Readers that sum every <line> would count a line twice if its method repeated it.
    fputs("><lines/></method>\n", out);
}

static void write_class(const struct verdict_file *file, FILE *out) {
    fputs("<class", out);
    put_attribute(out, "name", file->name);
    put_attribute(out, "filename", file->name);
    put_rates(out, exported_lines(&file->totals), file->totals.branches);
    fputs(">\n<methods>\n", out);
    ARRAY_EACH (function, &file->functions)
        write_method(file, function, out);
    fputs("</methods>\n<lines>\n", out);
    ARRAY_EACH (line, &file->lines)
        if (line_is_exported(line->state))
            write_line(file, line, out);
    fputs("</lines>\n</class>\n", out);
}

struct package {
    ARRAY(const struct verdict_file *) files;
    struct ratio lines, branches;
};

static void add_to_package(struct map *packages, const struct verdict_file *file) {
    char *directory = path_parent(file->name);
    void **place = map_place_text(packages, directory);
    free(directory);
    if (!*place)
        *place = xcalloc(1, sizeof(struct package));
    struct package *package = *place;
    ARRAY_ADD(&package->files, file);
    ratio_add(&package->lines, exported_lines(&file->totals));
    ratio_add(&package->branches, file->totals.branches);
}

static void write_packages(const struct verdict *verdict, FILE *out) {
    struct map packages = {0};
    ARRAY_EACH (file, &verdict->files)
        if (exported_lines(&file->totals).total)
            add_to_package(&packages, file);
    ARRAY_EACH (entry, &packages) {
        struct package *package = entry->value;
        fputs("<package", out);
        put_attribute(out, "name", entry->key);
        put_rates(out, package->lines, package->branches);
        fputs(">\n<classes>\n", out);
        ARRAY_EACH (file, &package->files)
            write_class(*file, out);
        fputs("</classes>\n</package>\n", out);
        ARRAY_FREE(&package->files);
    }
    map_free(&packages, free);
}

static long long timestamp(void) {
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    return fixed ? strtoll(fixed, NULL, 10) : time(NULL);
}

// The DTD has no place for it. Frees the words, which may be NULL.
static void write_comment(char *words, FILE *out) {
    if (words)
        fprintf(out, "<!-- %s -->\n", words);
    free(words);
}

void write_cobertura(const struct verdict *verdict, FILE *out) {
    struct ratio lines = exported_lines(&verdict->totals), branches = verdict->totals.branches;
    // An empty report reads as 100%, which it must not if it is empty for lack of data.
    bool lacks_data = !lines.total && verdict_status(verdict) == STATUS_DATA;
    struct ratio none = {0, 1};
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    write_comment(failure_summary(verdict), out);
    fputs("<coverage", out);
    put_rates(out, lacks_data ? none : lines, lacks_data ? none : branches);
    fprintf(out,
            " lines-covered=\"%" PRIu64 "\" lines-valid=\"%" PRIu64 "\" branches-covered=\"%" PRIu64
            "\" branches-valid=\"%" PRIu64 "\" version=\"profctl " PROFCTL_VERSION
            "\" timestamp=\"%lld\">\n<sources><source>",
            lines.covered, lines.total, branches.covered, branches.total, timestamp());
    put_markup(out, verdict->root);
    fputs("</source></sources>\n<packages>\n", out);
    write_packages(verdict, out);
    fputs("</packages>\n</coverage>\n", out);
}

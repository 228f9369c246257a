#include "cli/wording/remarks.h"

#include "cli/config/config.h"
#include "cli/wording/wording.h"

#include <inttypes.h>

static const char *const waiver_words[WAIVER_KIND_COUNT] = {
    [WAIVER_COMMENT] = "excluded by a comment",
    [WAIVER_BRANCHES] = "with branches excluded by a comment",
    [WAIVER_PATTERN] = "excluded by --exclude-line",
    [WAIVER_PATH] = "excluded by --exclude",
    [WAIVER_UNCHANGED] = "unchanged",
    [WAIVER_DISABLED] = "disabled by a conditional",
    [WAIVER_UNBUILT] = "in a file that this build does not compile",
};

static char *describe_waiver(const char *lead, enum waiver_kind kind, uint64_t lines) {
    if (!lines)
        return concat(lead, waiver_words[kind], NULL);
    return xasprintf("%s%" PRIu64 " line%s %s", lead, lines, plural(lines), waiver_words[kind]);
}

static void add_rest(struct remarks *remarks, size_t count, size_t limit, const char *noun,
                     const char *after) {
    if (count > limit)
        ARRAY_ADD(remarks, {.words = xasprintf("and %zu more %s%s%s", count - limit, noun,
                                               plural(count - limit), after)});
}

static void add_waivers(struct remarks *remarks, const struct verdict *verdict, bool is_new,
                        size_t limit) {
    uint64_t places[WAIVER_KIND_COUNT] = {0}, unnamed_lines[WAIVER_KIND_COUNT] = {0};
    ARRAY_EACH (waiver, &verdict->waivers) {
        if (waiver->is_new != is_new)
            continue;
        if (++places[waiver->kind] > limit)
            unnamed_lines[waiver->kind] += waiver->line_count;
        else
            ARRAY_ADD(remarks, {waiver->file, waiver->first_line, waiver->last_line,
                                describe_waiver("", waiver->kind, waiver->line_count),
                                waiver->reason ? xstrdup(waiver->reason) : NULL});
    }
    for (enum waiver_kind kind = 0; kind < WAIVER_KIND_COUNT; kind++) {
        char *words = describe_waiver(": ", kind, unnamed_lines[kind]);
        add_rest(remarks, places[kind], limit, "place", words);
        free(words);
    }
}

static void add_settings(struct remarks *remarks, const struct strings *settings, size_t limit) {
    for (size_t i = 0; i < settings->count && i < limit; i++)
        ARRAY_ADD(remarks, {.file = CONFIG_FILE_NAME,
                            .words = xstrdup("new setting"),
                            .quote = xstrdup(settings->items[i])});
    add_rest(remarks, settings->count, limit, "new setting", "");
}

static void add_job_totals(struct remarks *remarks, const struct verdict *verdict, size_t limit) {
    struct share {
        uint64_t ran, alone;
    } *shares = xcalloc(verdict->jobs.count, sizeof *shares);
    ARRAY_EACH (file, &verdict->files)
        ARRAY_EACH (line, &file->lines)
            for (uint32_t i = 0; line->state == LINE_RAN && i < line->job_count; i++) {
                struct share *share = &shares[file->line_jobs.items[line->first_job + i]];
                share->ran++;
                share->alone += line->job_count == 1;
            }
    for (size_t i = 0; i < verdict->jobs.count && i < limit; i++)
        ARRAY_ADD(remarks,
                  {.words = xasprintf("%" PRIu64 " line%s ran in this job, %" PRIu64 " in no other",
                                      shares[i].ran, plural(shares[i].ran), shares[i].alone),
                   .quote = xstrdup(verdict->jobs.items[i])});
    add_rest(remarks, verdict->jobs.count, limit, "job", "");
    free(shares);
}

static bool have_same_jobs(const struct verdict_file *file, const struct verdict_line *a,
                           const struct verdict_line *b) {
    const uint32_t *jobs = file->line_jobs.items;
    return a->job_count == b->job_count &&
           memcmp(jobs + a->first_job, jobs + b->first_job, a->job_count * sizeof *jobs) == 0;
}

// The last of the lines from `first` on that the same jobs ran, with no other code between them.
static const struct verdict_line *last_with_same_jobs(const struct verdict *verdict,
                                                      const struct verdict_file *file,
                                                      const struct verdict_line *first) {
    const struct verdict_line *last = first, *end = file->lines.items + file->lines.count;
    for (const struct verdict_line *next = first + 1; next < end && line_follows(verdict, next);
         next++) {
        if (next->state == LINE_RAN && have_same_jobs(file, first, next))
            last = next;
        else if (next->state != LINE_NO_CODE)
            break;
    }
    return last;
}

static void add_lines_of_some_jobs(struct remarks *remarks, const struct verdict *verdict,
                                   size_t limit) {
    size_t places = 0;
    ARRAY_EACH (file, &verdict->files)
        ARRAY_EACH (line, &file->lines) {
            if (line->state != LINE_RAN || !line->job_count ||
                line->job_count == verdict->jobs.count)
                continue;
            const struct verdict_line *last = last_with_same_jobs(verdict, file, line);
            if (++places <= limit)
                ARRAY_ADD(remarks, {file->name, line->number, last->number, xstrdup("ran only in"),
                                    jobs_of_line(verdict, file, line)});
            line += last - line;
        }
    add_rest(remarks, places, limit, "place", " that only some jobs ran");
}

// A file that is excluded has a waiver, and one that is refused a problem.
static void add_other_files(struct remarks *remarks, const struct verdict *verdict, size_t limit) {
    static const char *const words[] = {
        [OMISSION_NOT_CODE] = "not code",     [OMISSION_BINARY] = "binary",
        [OMISSION_DELETED] = "deleted",       [OMISSION_NO_NEW_LINES] = "no new lines",
        [OMISSION_NOT_A_FILE] = "not a file",
    };
    size_t count = 0;
    ARRAY_EACH (file, &verdict->left_out)
        if (file->omission < LENGTH(words) && words[file->omission] && ++count <= limit)
            ARRAY_ADD(remarks, {.file = file->name, .words = xstrdup(words[file->omission])});
    add_rest(remarks, count, limit, "file", "");
}

struct remarks remarks_on(const struct verdict *verdict, enum remark_topic topic, size_t limit) {
    static const char *const headings[][2] = {
        [REMARKS_NEW] = {"exclusions and settings that this change adds",
                         "Exclusions and settings that this change adds"},
        [REMARKS_LEFT_OUT] = {"left out of the gate", "Left out of the gate"},
        [REMARKS_JOBS] = {"jobs", "Jobs"},
        [REMARKS_OTHER_FILES] = {"other changed files", "Other changed files"},
    };
    struct remarks remarks = {.heading = headings[topic][0], .title = headings[topic][1]};
    if (topic == REMARKS_NEW)
        add_settings(&remarks, &verdict->new_settings, limit);
    if (topic == REMARKS_NEW || topic == REMARKS_LEFT_OUT)
        add_waivers(&remarks, verdict, topic == REMARKS_NEW, limit);
    if (topic == REMARKS_JOBS && verdict->jobs.count) {
        add_job_totals(&remarks, verdict, limit);
        add_lines_of_some_jobs(&remarks, verdict, limit);
    }
    if (topic == REMARKS_OTHER_FILES)
        add_other_files(&remarks, verdict, limit);
    return remarks;
}

void remarks_free(struct remarks *remarks) {
    ARRAY_EACH (remark, remarks) {
        free(remark->words);
        free(remark->quote);
    }
    ARRAY_FREE(remarks);
}

char *place_name(const char *file, uint32_t first_line, uint32_t last_line) {
    if (last_line > first_line)
        return xasprintf("%s:%" PRIu32 "-%" PRIu32, file, first_line, last_line);
    return first_line ? xasprintf("%s:%" PRIu32, file, first_line) : xstrdup(file);
}

char *remark_text(const struct remark *remark) {
    struct buffer text = {0};
    if (remark->file) {
        char *place = place_name(remark->file, remark->first_line, remark->last_line);
        buffer_printf(&text, "%s: ", place);
        free(place);
    }
    buffer_add_text(&text, remark->words);
    if (remark->quote)
        buffer_printf(&text, ": %s", remark->quote);
    return buffer_take(&text);
}

char *jobs_of_line(const struct verdict *verdict, const struct verdict_file *file,
                   const struct verdict_line *line) {
    struct buffer names = {0};
    for (uint32_t i = 0; i < line->job_count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "",
                      verdict->jobs.items[file->line_jobs.items[line->first_job + i]]);
    return buffer_take(&names);
}

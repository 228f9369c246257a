// The verdict as one page that needs no other file. It reads without its script, which only adds
// the navigation. The user's text reaches it through put_markup alone.
#include "cli/base/demangle.h"
#include "cli/base/map.h"
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "cli/formats/html/assets.h"
#include "cli/wording/conditions.h"
#include "cli/wording/excerpt.h"
#include "cli/wording/remarks.h"
#include "cli/wording/wording.h"

#include <inttypes.h>

// The browser lays out only the blocks of rows that are on the screen.
enum { ROWS_IN_BLOCK = 100, LABELS_IN_ROW = 2 };
enum { REMARK_LIMIT = 500, OPEN_REMARK_LIMIT = 8 };

struct page {
    const struct verdict *verdict;
    FILE *out;
    struct map label_sets; // lines share few of them, so each is written once
    struct map files;      // from a name to its struct verdict_file
};

struct listing {
    const struct verdict_file *file;
    size_t number;
    struct excerpt excerpt;
    struct condition_reader conditions;
};

static void write_notice(FILE *out, const char *tone, const char *text) {
    char *copy = xstrdup(text), *rest = copy;
    fprintf(out, "<p class=\"notice %s\">", tone);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        put_markup(out, line);
        fputs(rest ? "<br>" : "</p>\n", out);
    }
    free(copy);
}

static const char *ratio_tone(struct ratio ratio) {
    return !ratio.total ? "" : ratio.covered == ratio.total ? "good" : "bad";
}

static const char *verdict_tone(const struct verdict *verdict) {
    if (verdict_status(verdict) != STATUS_OK || verdict->command_status)
        return "bad";
    bool all_ran = verdict->totals.lines.covered == verdict->totals.lines.total;
    return all_ran || verdict->gates.count ? "good" : "odd";
}

static void write_controls(const struct verdict *verdict, FILE *out) {
    fputs("<div id=\"controls\" hidden>\n"
          "<button id=\"previous\" data-key=\"p\">Previous <kbd>p</kbd></button>\n"
          "<span id=\"position\" role=\"status\"></span>\n"
          "<button id=\"next\" data-key=\"n\">Next miss <kbd>n</kbd></button>\n"
          "<button id=\"only\" data-key=\"m\" aria-pressed=\"false\">Only misses <kbd>m</kbd>"
          "</button>\n"
          "<button id=\"theme\" data-key=\"d\">Theme <kbd>d</kbd></button>\n",
          out);
    fprintf(out, "<select id=\"test\" aria-label=\"Test\"%s><option value=\"\">All tests</option>",
            verdict->labels.count ? "" : " hidden");
    for (size_t i = 0; i < verdict->labels.count; i++) {
        fprintf(out, "<option value=\"%zu\">", i);
        put_markup(out, verdict->labels.items[i]);
        fputs("</option>", out);
    }
    fputs("</select>\n</div>\n", out);
}

static void write_top(const struct verdict *verdict, FILE *out) {
    char *summary = verdict_summary(verdict);
    fprintf(out,
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>profctl: %s%s</title>\n<style>\n%s</style>\n</head>\n<body>\n",
            verdict->command_status ? "the command failed; " : "", summary, html_style);
    struct percentage share = percentage_of(verdict->totals.lines);
    const char *score = verdict->totals.lines.total ? share.text : "No code";
    if (verdict_status(verdict) == STATUS_DATA)
        score = "Incomplete";
    fprintf(out, "<header>\n<span id=\"score\" class=\"%s\">%s</span>\n<h1>%s</h1>\n",
            verdict_tone(verdict), verdict->command_status ? "Command failed" : score, summary);
    free(summary);
    write_controls(verdict, out);
    fputs("</header>\n", out);
}

static const char *why_no_share(const struct verdict_file *file) {
    if (file->stale)
        return "stale";
    for (enum line_state state = LINE_EXCLUDED; state < LINE_STATE_COUNT; state++)
        if (file->totals.states[state])
            return line_state_words[state];
    return file->lines.count ? "no code" : "only removals";
}

static void write_name_and_share(const struct verdict_file *file, FILE *out) {
    struct ratio lines = file->totals.lines;
    fputs("<span>", out);
    put_markup(out, file->name);
    fprintf(out, "</span><small class=\"%s\">", ratio_tone(lines));
    if (lines.total)
        fprintf(out, "%" PRIu64 " of %" PRIu64 "</small>", lines.covered, lines.total);
    else
        fprintf(out, "%s</small>", why_no_share(file));
}

static void write_file_index(const struct verdict *verdict, FILE *out) {
    fputs("<nav aria-label=\"Files\">\n", out);
    ARRAY_EACH (file, &verdict->files) {
        fprintf(out, "<a href=\"#f%td\">", file - verdict->files.items);
        write_name_and_share(file, out);
        if (file->totals.lines.total)
            fprintf(out, "<span class=\"bar\" style=\"--share:%s\"></span>",
                    percentage_of(file->totals.lines).text);
        fputs("</a>\n", out);
    }
    if (verdict->files.count)
        fprintf(out, "<p><kbd>[</kbd> <kbd>]</kbd> previous and next file%s</p>\n",
                verdict->labels.count ? "<br><kbd>t</kbd> the tests that ran a line" : "");
    fputs("</nav>\n", out);
}

// Frees the words, which may be NULL.
static void write_own_notice(FILE *out, const char *tone, char *words) {
    if (words)
        write_notice(out, tone, words);
    free(words);
}

static void write_notices(const struct verdict *verdict, FILE *out) {
    static const char *const tones[] = {
        [SEVERITY_NOTE] = "", [SEVERITY_WARNING] = "odd", [SEVERITY_ERROR] = "bad"};
    static const char *const gate_tones[] = {
        [GATE_PASSES] = "good", [GATE_IS_IDLE] = "", [GATE_FAILS] = "bad"};
    write_own_notice(out, "commits", commits_summary(verdict));
    write_own_notice(out, "bad", failure_summary(verdict));
    ARRAY_EACH (gate, &verdict->gates)
        write_own_notice(out, gate_tones[gate_look(verdict, gate)], gate_summary(verdict, gate));
    write_own_notice(out, "", deletion_summary(verdict));
    write_own_notice(out, "", unchanged_summary(verdict));
    ARRAY_EACH (problem, &verdict->problems)
        write_notice(out, tones[problem->severity], problem->message);
}

static void write_place(const struct page *page, const struct remark *remark) {
    const struct verdict_file *file = map_get_text(&page->files, remark->file);
    char *name = place_name(remark->file, remark->first_line, remark->last_line);
    fputs("<a", page->out);
    if (file) {
        fprintf(page->out, " href=\"#f%td", file - page->verdict->files.items);
        if (remark->first_line)
            fprintf(page->out, "-%" PRIu32, remark->first_line);
        fputc('"', page->out);
    }
    fputc('>', page->out);
    put_markup(page->out, name);
    fputs("</a>: ", page->out);
    free(name);
}

// A long list starts folded, unless it is of what the change itself added.
static void write_remarks(const struct page *page, enum remark_topic topic) {
    FILE *out = page->out;
    bool is_new = topic == REMARKS_NEW;
    struct remarks remarks = remarks_on(page->verdict, topic, is_new ? SIZE_MAX : REMARK_LIMIT);
    if (!remarks.count)
        return;
    fprintf(out, "<details class=\"notice%s\"%s><summary>%s</summary><ul>\n", is_new ? " odd" : "",
            is_new || remarks.count <= OPEN_REMARK_LIMIT ? " open" : "", remarks.title);
    ARRAY_EACH (remark, &remarks) {
        fputs("<li>", out);
        if (remark->file)
            write_place(page, remark);
        fputs(remark->words, out);
        if (remark->quote) {
            fputs(": <code>", out);
            put_markup(out, remark->quote);
            fputs("</code>", out);
        }
        fputs("</li>\n", out);
    }
    fputs("</ul></details>\n", out);
    remarks_free(&remarks);
}

// Numbered from 1, or 0 if the line has no label.
static uintptr_t write_label_set(struct page *page, const struct verdict_file *file,
                                 const struct verdict_line *line) {
    if (!line->label_count)
        return 0;
    const uint32_t *labels = file->line_labels.items + line->first_label;
    void **number = map_place(&page->label_sets, labels, line->label_count * sizeof *labels);
    if (!*number) {
        *number = (void *)(uintptr_t)page->label_sets.count;
        fprintf(page->out, "<data id=\"t%zu\" value=\"", page->label_sets.count);
        for (uint32_t i = 0; i < line->label_count; i++)
            fprintf(page->out, "%s%" PRIu32, i ? " " : "", labels[i]);
        fputs("\" hidden></data>", page->out);
    }
    return (uintptr_t)*number;
}

static void write_labels(const struct page *page, const struct verdict_file *file,
                         const struct verdict_line *line) {
    fputs("<button class=\"tests\">", page->out);
    for (uint32_t i = 0; i < line->label_count && i < LABELS_IN_ROW; i++) {
        fputs(i ? ", " : "", page->out);
        put_markup(page->out,
                   page->verdict->labels.items[file->line_labels.items[line->first_label + i]]);
    }
    if (line->label_count > LABELS_IN_ROW)
        fprintf(page->out, " +%" PRIu32, line->label_count - LABELS_IN_ROW);
    fputs("</button>", page->out);
}

static void write_shortfall(struct ratio ratio, const char *what, FILE *out) {
    if (ratio.covered < ratio.total)
        fprintf(out, "<small class=\"odd\">%" PRIu64 " of %" PRIu64 " %s</small>", ratio.covered,
                ratio.total, what);
}

static void write_jobs(const struct page *page, const struct verdict_file *file,
                       const struct verdict_line *line) {
    if (!line->job_count || line->job_count == page->verdict->jobs.count)
        return;
    char *jobs = jobs_of_line(page->verdict, file, line);
    fputs("<small class=\"jobs\">only in ", page->out);
    put_markup(page->out, jobs);
    fputs("</small>", page->out);
    free(jobs);
}

static void write_untaken_branches(FILE *out, struct listing *listing, const struct row *row) {
    struct untaken_branches untaken = untaken_branches_of(&listing->conditions, row->line);
    if (!untaken.count)
        return;
    fprintf(out, "<p class=\"untaken%s\">", row->is_near_miss ? " near" : "");
    ARRAY_EACH (branch, &untaken) {
        fputs(branch == untaken.items ? "<code>" : "; <code>", out);
        put_markup(out, branch->source);
        fprintf(out, "</code> %s", branch->words);
    }
    fputs("</p>\n", out);
    untaken_branches_free(&untaken);
}

static const char *line_classes(const struct verdict_line *line) {
    if (!line)
        return "context";
    if (line->state == LINE_RAN)
        return "ran good";
    return line->state == LINE_NOT_RUN ? "bad" : line_is_code(line->state) ? "odd" : "idle";
}

// A miss is a run of missed lines in one function, with no other code between them.
static bool starts_miss(const struct page *page, const struct verdict_file *file,
                        const struct verdict_line *line) {
    for (const struct verdict_line *at = line; at > file->lines.items; at--) {
        bool apart = page->verdict->origin == SELECTION_CHANGE && at[-1].number + 1 != at->number;
        if (apart || at[-1].function != line->function)
            return true;
        if (line_is_code(at[-1].state))
            return !*finding_of(page->verdict, file, at - 1).text;
    }
    return true;
}

static void write_count(const struct page *page, const struct verdict_line *line) {
    // Hit mode promises no counts.
    if (line->state == LINE_RAN && !mode_has_witnesses(page->verdict->mode))
        fprintf(page->out, "%" PRIu64, line->count);
    else if (line_is_code(line->state))
        fputs(line->state == LINE_RAN ? "&#x2713;" : "&#x2717;", page->out);
}

static void write_state(const struct page *page, const struct verdict_file *file,
                        const struct verdict_line *line) {
    if (line->state == LINE_RAN) {
        write_shortfall(line_outcomes(file, line, OUTCOME_BRANCH), "branches", page->out);
        write_shortfall(line_outcomes(file, line, OUTCOME_CONDITION), "conditions", page->out);
        write_jobs(page, file, line);
    } else if (line->state != LINE_NO_CODE) {
        fprintf(page->out, "<small>%s</small>", line_state_words[line->state]);
    }
    if (line->label_count)
        write_labels(page, file, line);
}

static void write_line(struct page *page, struct listing *listing, const struct row *row) {
    FILE *out = page->out;
    const struct verdict_file *file = listing->file;
    const struct verdict_line *line = row->line;
    uintptr_t label_set = line ? write_label_set(page, file, line) : 0;
    fprintf(out, "<div class=\"line %s%s%s%s%s\" id=\"f%zu-%" PRIu32 "\"", line_classes(line),
            line && page->verdict->origin == SELECTION_CHANGE ? " added" : "",
            row->is_near_miss ? " near" : "", row->is_missed ? " missed" : "",
            line && row->is_missed && starts_miss(page, file, line) ? " starts-miss" : "",
            listing->number, row->number);
    if (label_set)
        fprintf(out, " data-tests=\"t%" PRIuPTR "\"", label_set);
    fprintf(out, "><a href=\"#f%zu-%" PRIu32 "\" tabindex=\"-1\">%" PRIu32 "</a><b>",
            listing->number, row->number, row->number);
    if (line)
        write_count(page, line);
    fputs("</b><code>", out);
    put_markup(out, file_text_line(&listing->excerpt.text, row->number));
    fputs("</code>", out);
    if (line)
        write_state(page, file, line);
    fputs("</div>\n", out);
    if (line)
        write_untaken_branches(out, listing, row);
}

static void write_removal(FILE *out, const struct removal *removal) {
    char *copy = xstrdup(removal->text), *rest = copy;
    rest += byte_order_mark_size(rest, strlen(rest));
    while (rest && *rest) {
        char *line = strsep(&rest, "\n");
        if (ends_with(line, "\r"))
            line[strlen(line) - 1] = '\0';
        fputs("<div class=\"line removed\"><a></a><b></b><code>", out);
        put_markup(out, line);
        fputs("</code></div>\n", out);
    }
    free(copy);
}

static void write_heading(FILE *out, const char *classes, const struct verdict_function *function) {
    char *name = symbol_short_name(function ? function->symbol : "");
    fprintf(out, "<h3 class=\"%s\">", classes);
    put_markup(out, name);
    fputs("</h3>\n", out);
    free(name);
}

// Whether the row starts one of the runs of rows that remain when only misses are shown.
static bool starts_near_miss(const struct row *row) {
    const struct row *before = row;
    while (!before->follows_gap && before[-1].removal)
        before--;
    return row->is_near_miss && (before->follows_gap || !before[-1].is_near_miss);
}

// A hunk is headed by its first function. The rows around a miss have a heading of their own, which
// shows when all other rows are hidden.
static void write_headings(FILE *out, const struct listing *listing, const struct row *row) {
    const struct row *end = listing->excerpt.items + listing->excerpt.count, *at = row;
    if (row->follows_gap) {
        while (!function_of_row(listing->file, at) && at + 1 < end && !at[1].follows_gap &&
               !(at->line && at->line->state == LINE_NOT_COMPILED))
            at++;
        write_heading(out, "hunk", function_of_row(listing->file, at));
    }
    if (starts_near_miss(row)) {
        for (at = row; !at->is_missed && at + 1 < end;)
            at++;
        write_heading(out, "near", function_of_row(listing->file, at));
    }
}

static bool any_is_near_miss(const struct excerpt *excerpt, size_t start, size_t end) {
    while (start < end && !excerpt->items[start].is_near_miss)
        start++;
    return start < end;
}

static void write_block(struct page *page, struct listing *listing, size_t start, size_t end) {
    const struct row *rows = listing->excerpt.items;
    size_t height = 0;
    for (size_t i = start; i < end; i++)
        height += rows[i].follows_gap + (rows[i].removal ? rows[i].removal->count : 1);
    fprintf(page->out, "<div class=\"rows%s\" style=\"--rows:%zu\">\n",
            any_is_near_miss(&listing->excerpt, start, end) ? " near" : "", height);
    for (size_t i = start; i < end; i++) {
        write_headings(page->out, listing, &rows[i]);
        if (rows[i].removal)
            write_removal(page->out, rows[i].removal);
        else
            write_line(page, listing, &rows[i]);
    }
    fputs("</div>\n", page->out);
}

static void write_file(struct page *page, const struct verdict_file *file) {
    FILE *out = page->out;
    struct listing listing = {.file = file,
                              .number = file - page->verdict->files.items,
                              .conditions = {.verdict = page->verdict, .file = file}};
    excerpt_make(&listing.excerpt, page->verdict, file, EXCERPT_ALL);
    size_t count = listing.excerpt.count;
    fprintf(out, "<section id=\"f%zu\"%s>\n<h2>", listing.number,
            file->stale || any_is_near_miss(&listing.excerpt, 0, count) ? " class=\"near\"" : "");
    write_name_and_share(file, out);
    fputs("</h2>\n", out);
    if (file->note)
        write_notice(out, "odd", file->note);
    if (file->stale)
        write_notice(out, "bad", "edited after it was measured, so its lines are not shown");
    for (size_t start = 0; start < count; start += ROWS_IN_BLOCK)
        write_block(page, &listing, start,
                    count - start > ROWS_IN_BLOCK ? start + ROWS_IN_BLOCK : count);
    branch_names_free(&listing.conditions.names);
    excerpt_free(&listing.excerpt);
    fputs("</section>\n", out);
}

static void write_page(const struct verdict *verdict, FILE *out) {
    struct page page = {.verdict = verdict, .out = out};
    ARRAY_EACH (file, &verdict->files)
        *map_place_text(&page.files, file->name) = file;
    write_top(verdict, out);
    fputs("<div id=\"page\">\n", out);
    write_file_index(verdict, out);
    fputs("<main>\n", out);
    write_notices(verdict, out);
    write_remarks(&page, REMARKS_NEW);
    write_remarks(&page, REMARKS_LEFT_OUT);
    write_remarks(&page, REMARKS_JOBS);
    ARRAY_EACH (file, &verdict->files)
        write_file(&page, file);
    write_remarks(&page, REMARKS_OTHER_FILES);
    fprintf(out,
            "</main>\n</div>\n<aside id=\"tests\" role=\"status\" hidden></aside>\n"
            "<script>\n%s</script>\n</body>\n</html>\n",
            html_script);
    map_free(&page.label_sets, NULL);
    map_free(&page.files, NULL);
}

// Files that only lost lines have nothing to judge, but belong to the diff.
void write_html(const struct verdict *verdict, FILE *out) {
    struct verdict shown = *verdict;
    memset(&shown.files, 0, sizeof shown.files);
    ARRAY_EACH (file, &verdict->files)
        ARRAY_ADD(&shown.files, *file);
    ARRAY_EACH (file, &verdict->shrunk_files)
        ARRAY_ADD(&shown.files, *file);
    write_page(&shown, out);
    ARRAY_FREE(&shown.files);
}

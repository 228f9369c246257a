// The verdict as one page that needs no other file. It reads without its script, which only adds
// the navigation. The user's text reaches it through put_markup alone.
#include "cli/base/map.h"
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "cli/formats/html/assets.h"
#include "cli/formats/wording.h"
#include "cli/verdict/file_text.h"

#include <inttypes.h>

// The browser lays out only the blocks of rows that are on the screen.
enum { ROWS_IN_BLOCK = 100, LABELS_IN_ROW = 2 };

struct page {
    const struct verdict *verdict;
    FILE *out;
    struct map label_sets; // lines share few of them, so each is written once
};

struct listing {
    const struct verdict_file *file;
    size_t number;
    struct file_text text;
};

static void put_lines(FILE *out, const char *text) {
    char *copy = xstrdup(text), *rest = copy;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        put_markup(out, line);
        fputs(rest ? "<br>" : "", out);
    }
    free(copy);
}

static void write_notice(FILE *out, const char *tone, const char *text) {
    fprintf(out, "<p class=\"notice %s\">", tone);
    put_lines(out, text);
    fputs("</p>\n", out);
}

static const char *ratio_tone(struct ratio ratio) {
    return !ratio.total ? "" : ratio.covered == ratio.total ? "good" : "bad";
}

static const char *verdict_tone(const struct verdict *verdict) {
    if (verdict_status(verdict) != STATUS_OK)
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
            "<title>profctl: %s</title>\n<style>\n%s</style>\n</head>\n<body>\n",
            summary, html_style);
    struct percentage share = percentage_of(verdict->totals.lines);
    const char *score = verdict->totals.lines.total ? share.text : "No code";
    fprintf(out, "<header>\n<span id=\"score\" class=\"%s\">%s</span>\n<h1>%s</h1>\n",
            verdict_tone(verdict), verdict_status(verdict) == STATUS_DATA ? "Incomplete" : score,
            summary);
    free(summary);
    write_controls(verdict, out);
    fputs("</header>\n", out);
}

static void write_name_and_share(const struct verdict_file *file, FILE *out) {
    struct ratio lines = file->totals.lines;
    fputs("<span>", out);
    put_markup(out, file->name);
    fprintf(out, "</span><small class=\"%s\">", ratio_tone(lines));
    if (lines.total)
        fprintf(out, "%" PRIu64 " of %" PRIu64 "</small>", lines.covered, lines.total);
    else
        fputs(file->stale ? "stale</small>" : "no code</small>", out);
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

static void write_notices(const struct verdict *verdict, FILE *out) {
    static const char *const tones[] = {
        [SEVERITY_NOTE] = "", [SEVERITY_WARNING] = "odd", [SEVERITY_ERROR] = "bad"};
    ARRAY_EACH (gate, &verdict->gates) {
        char *words = gate_summary(verdict, gate);
        write_notice(out, gate->met && verdict_status(verdict) != STATUS_DATA ? "good" : "bad",
                     words);
        free(words);
    }
    ARRAY_EACH (problem, &verdict->problems)
        write_notice(out, tones[problem->severity], problem->message);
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

static bool needs_attention(const struct page *page, const struct verdict_file *file,
                            const struct verdict_line *line) {
    return finding_of(page->verdict, file, line).text[0];
}

static bool any_needs_attention(const struct page *page, const struct verdict_file *file,
                                size_t start, size_t end) {
    while (start < end && !needs_attention(page, file, &file->lines.items[start]))
        start++;
    return start < end;
}

// From its first row on.
static bool function_needs_attention(const struct page *page, const struct verdict_file *file,
                                     const struct verdict_line *first) {
    size_t start = first - file->lines.items, end = start;
    while (end < file->lines.count && file->lines.items[end].function == first->function)
        end++;
    return any_needs_attention(page, file, start, end);
}

static const char *line_classes(const struct verdict_line *line) {
    if (line->state == LINE_RAN)
        return "ran good";
    return line->state == LINE_NOT_RUN ? "bad" : line_is_code(line->state) ? "odd" : "idle";
}

static void write_row(struct page *page, const struct listing *listing,
                      const struct verdict_line *line, const char *more_classes) {
    FILE *out = page->out;
    const struct verdict_file *file = listing->file;
    uintptr_t label_set = write_label_set(page, file, line);
    fprintf(out, "<div class=\"line %s%s\" id=\"f%zu-%" PRIu32 "\"", line_classes(line),
            more_classes, listing->number, line->number);
    if (label_set)
        fprintf(out, " data-tests=\"t%" PRIuPTR "\"", label_set);
    fprintf(out, "><a href=\"#f%zu-%" PRIu32 "\" tabindex=\"-1\">%" PRIu32 "</a><b>",
            listing->number, line->number, line->number);
    // Hit mode promises no counts.
    if (line->state == LINE_RAN && !mode_has_witnesses(page->verdict->mode))
        fprintf(out, "%" PRIu64, line->count);
    else if (line_is_code(line->state))
        fputs(line->state == LINE_RAN ? "&#x2713;" : "&#x2717;", out);
    fputs("</b><code>", out);
    put_markup(out, file_text_line(&listing->text, line->number));
    fputs("</code>", out);
    if (line->state == LINE_RAN) {
        write_shortfall(line_outcomes(file, line, OUTCOME_BRANCH), "branches", out);
        write_shortfall(line_outcomes(file, line, OUTCOME_CONDITION), "conditions", out);
    } else if (line->state != LINE_NO_CODE) {
        fprintf(out, "<small>%s</small>", line_state_words[line->state]);
    }
    if (label_set)
        write_labels(page, file, line);
    fputs("</div>\n", out);
}

// Writes what goes between two rows, and returns whether lines were left out in a function. Only
// under --all are the lines between them part of the selection.
static bool write_transition(struct page *page, const struct listing *listing,
                             const struct verdict_line *line) {
    const struct verdict_file *file = listing->file;
    const struct verdict_line *previous = line == file->lines.items ? NULL : line - 1;
    bool adjacent = previous && previous->number + 1 == line->number;
    bool same_function = previous && previous->function == line->function;
    if (!same_function && (line->function || !adjacent)) {
        fputs(function_needs_attention(page, file, line) ? "<h3 class=\"missed\">" : "<h3>",
              page->out);
        put_markup(page->out, line->function ? file->functions.items[line->function - 1].name : "");
        fputs("</h3>\n", page->out);
    }
    if (!same_function || adjacent || page->verdict->origin != SELECTION_ALL || !line->function)
        return same_function && !adjacent;
    for (uint32_t number = previous->number + 1; number < line->number; number++)
        write_row(page, listing, &(struct verdict_line){.number = number, .state = LINE_NO_CODE},
                  "");
    return false;
}

// A miss is a run of missed lines in one function, with no other code between them.
static bool starts_miss(const struct page *page, const struct verdict_file *file,
                        const struct verdict_line *line) {
    for (const struct verdict_line *at = line; at > file->lines.items; at--) {
        bool apart = page->verdict->origin == SELECTION_CHANGE && at[-1].number + 1 != at->number;
        if (apart || at[-1].function != line->function)
            return true;
        if (line_is_code(at[-1].state))
            return !needs_attention(page, file, at - 1);
    }
    return true;
}

static void write_block(struct page *page, const struct listing *listing, size_t start,
                        size_t end) {
    const struct verdict_file *file = listing->file;
    fprintf(page->out, "<div class=\"rows%s\" style=\"--rows:%zu\">\n",
            any_needs_attention(page, file, start, end) ? " missed" : "", end - start);
    for (size_t i = start; i < end; i++) {
        const struct verdict_line *line = &file->lines.items[i];
        bool after_gap = write_transition(page, listing, line);
        bool missed = needs_attention(page, file, line);
        char classes[64];
        snprintf(classes, sizeof classes, "%s%s%s", missed ? " missed" : "",
                 missed && starts_miss(page, file, line) ? " starts-miss" : "",
                 after_gap ? " after-gap" : "");
        write_row(page, listing, line, classes);
    }
    fputs("</div>\n", page->out);
}

static void write_file(struct page *page, const struct verdict_file *file) {
    FILE *out = page->out;
    struct listing listing = {.file = file, .number = file - page->verdict->files.items};
    size_t count = file->stale ? 0 : file->lines.count;
    fprintf(out, "<section id=\"f%zu\"%s>\n<h2>", listing.number,
            file->stale || any_needs_attention(page, file, 0, count) ? " class=\"missed\"" : "");
    write_name_and_share(file, out);
    fputs("</h2>\n", out);
    if (file->note)
        write_notice(out, "odd", file->note);
    if (file->stale)
        write_notice(out, "bad", "edited after it was measured, so its lines are not shown");
    file_text_read(&listing.text, file->path);
    for (size_t start = 0; start < count; start += ROWS_IN_BLOCK)
        write_block(page, &listing, start,
                    count - start > ROWS_IN_BLOCK ? start + ROWS_IN_BLOCK : count);
    file_text_free(&listing.text);
    fputs("</section>\n", out);
}

void write_html(const struct verdict *verdict, FILE *out) {
    struct page page = {.verdict = verdict, .out = out};
    write_top(verdict, out);
    fputs("<div id=\"page\">\n", out);
    write_file_index(verdict, out);
    fputs("<main>\n", out);
    write_notices(verdict, out);
    ARRAY_EACH (file, &verdict->files)
        write_file(&page, file);
    fprintf(out,
            "</main>\n</div>\n<aside id=\"tests\" role=\"status\" hidden></aside>\n"
            "<script>\n%s</script>\n</body>\n</html>\n",
            html_script);
    map_free(&page.label_sets, NULL);
}

// Markdown for a pull request. Whatever comes from the user's tree stands inside a code span or a
// fenced block, where no renderer gives it a meaning.
#include "cli/base/demangle.h"
#include "cli/base/shortened.h"
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "cli/wording/conditions.h"
#include "cli/wording/excerpt.h"
#include "cli/wording/links.h"
#include "cli/wording/remarks.h"
#include "cli/wording/wording.h"

#include <inttypes.h>

// GitHub refuses a comment above 65,536 characters. Each part starts nothing new once the page has
// passed its mark, and the limits on texts keep what it has started short of the next.
enum {
    PROBLEMS_END = 8000,
    NEW_REMARKS_END = 22000,
    TABLE_END = 30000,
    FINDINGS_END = 50000,
    LEFT_OUT_END = 60000,
    JOBS_END = 64000,
};
enum { LONGEST_TEXT = 300, LONGEST_LINK = 600, REMARK_LIMIT = 20, NEW_REMARK_LIMIT = 100 };
enum { NAMED_FUNCTIONS = 3 };

struct comment {
    const struct verdict *verdict;
    struct links links;
    FILE *out; // in memory, so a part that is too long can be written again
};

static void put_shortened(FILE *out, const char *text, const struct replacement *replacements) {
    char *start = shortened(text, LONGEST_TEXT);
    put_escaped(out, start, replacements);
    free(start);
}

// These would end a table's cell or a code span, and no escape works in every renderer.
static const struct replacement in_cell[] = {{'|', "\\x7c"}, {'`', "\\x60"}, {0}};
static const struct replacement *const in_text = in_cell + 1;

static void put_span(FILE *out, const char *text, const struct replacement *delimiters) {
    fputc('`', out);
    put_shortened(out, *text ? text : " ", delimiters);
    fputc('`', out);
}

static void put_place(struct comment *comment, const char *file, uint32_t first, uint32_t last) {
    char *name = place_name(file, first, last), *link = link_to(&comment->links, file, first, last);
    bool is_linked = link && strlen(link) <= LONGEST_LINK;
    fputs(is_linked ? "[" : "", comment->out);
    put_span(comment->out, name, in_text);
    if (is_linked)
        fprintf(comment->out, "](%s)", link);
    free(name);
    free(link);
}

// Frees the words, which may be NULL.
static void write_paragraph(FILE *out, const char *before, char *words, const char *after) {
    if (words)
        fprintf(out, "%s%s%s\n\n", before, words, after);
    free(words);
}

// No text can close a fence here or below, since every line in one starts with words of ours.
static void write_problems(const struct verdict *verdict, FILE *out) {
    if (!verdict->problems.count)
        return;
    size_t omitted = 0;
    fputs("```text\n", out);
    ARRAY_EACH (problem, &verdict->problems) {
        if (ftell(out) > PROBLEMS_END) {
            omitted++;
            continue;
        }
        char *message = xstrdup(problem->message), *advice = message;
        fprintf(out, "%s: ", severity_names[problem->severity]);
        put_shortened(out, strsep(&advice, "\n"), NULL);
        if (advice) {
            fputs("\n    ", out);
            put_shortened(out, advice, NULL);
        }
        fputc('\n', out);
        free(message);
    }
    if (omitted)
        fprintf(out, "and %zu more\n", omitted);
    fputs("```\n\n", out);
}

static void write_remark(struct comment *comment, const struct remark *remark) {
    FILE *out = comment->out;
    fputs("- ", out);
    if (remark->file) {
        put_place(comment, remark->file, remark->first_line, remark->last_line);
        fputs(": ", out);
    }
    fputs(remark->words, out);
    if (remark->quote) {
        fputs(": ", out);
        put_span(out, remark->quote, in_text);
    }
    fputc('\n', out);
}

// Names fewer places until the list fits.
static void write_remarks(struct comment *comment, enum remark_topic topic, long end) {
    FILE *out = comment->out;
    long start = ftell(out);
    for (size_t limit = topic == REMARKS_NEW ? NEW_REMARK_LIMIT : REMARK_LIMIT;; limit /= 2) {
        struct remarks remarks = remarks_on(comment->verdict, topic, limit);
        if (remarks.count)
            fprintf(out, "#### %s%s\n\n", topic == REMARKS_NEW ? "\u26a0\ufe0f " : "",
                    remarks.title);
        ARRAY_EACH (remark, &remarks)
            write_remark(comment, remark);
        fputs(remarks.count ? "\n" : "", out);
        remarks_free(&remarks);
        if (ftell(out) <= end || !limit)
            return;
        fseek(out, start, SEEK_SET);
    }
}

static void write_table(const struct verdict *verdict, FILE *out) {
    if (!verdict->totals.lines.total)
        return;
    size_t omitted = 0;
    fputs("| File | Lines that ran | Branches taken |\n|---|---:|---:|\n", out);
    ARRAY_EACH (file, &verdict->files) {
        struct ratio lines = file->totals.lines, branches = file->totals.branches;
        if (!lines.total || ftell(out) > TABLE_END) {
            omitted += lines.total > 0;
            continue;
        }
        fputs("| ", out);
        put_span(out, file->name, in_cell);
        fprintf(out, " | %" PRIu64 " of %" PRIu64 " (%s) |", lines.covered, lines.total,
                percentage_of(lines).text);
        if (branches.total)
            fprintf(out, " %" PRIu64 " of %" PRIu64, branches.covered, branches.total);
        fputs(" |\n", out);
    }
    if (omitted)
        fprintf(out, "| and %zu more | | |\n", omitted);
    fputc('\n', out);
}

// Such as "`a.c:10-12` in `parse`".
static void write_caption(struct comment *comment, const struct verdict_file *file,
                          const struct row *first, const struct row *end) {
    while (!first->is_missed)
        first++;
    while (!end[-1].is_missed)
        end--;
    put_place(comment, file->name, first->number, end[-1].number);
    const struct verdict_function *previous = NULL;
    size_t count = 0;
    for (const struct row *row = first; row < end; row++) {
        const struct verdict_function *function = function_of_row(file, row);
        if (!row->is_missed || !function || function == previous || ++count > NAMED_FUNCTIONS)
            continue;
        char *name = symbol_short_name(function->symbol);
        fputs(previous ? ", " : " in ", comment->out);
        put_span(comment->out, name, in_text);
        free(name);
        previous = function;
    }
    fputs(count > NAMED_FUNCTIONS ? " and others\n\n" : "\n\n", comment->out);
}

static struct finding words_of_row(const struct condition_reader *reader, const struct row *row) {
    struct finding words = {""};
    if (row->is_missed)
        return finding_of(reader->verdict, reader->file, row->line);
    if (row->line && row->line->state != LINE_NO_CODE)
        snprintf(words.text, sizeof words.text, "%s", line_state_words[row->line->state]);
    return words;
}

static void write_row(FILE *out, struct condition_reader *reader, const struct row *row,
                      const char *source, int width) {
    fprintf(out, "%c%5" PRIu32 "  %-*s | ", row->is_missed ? '>' : ' ', row->number, width,
            words_of_row(reader, row).text);
    put_shortened(out, source, NULL);
    fputc('\n', out);
    if (!row->line)
        return;
    struct untaken_branches untaken = untaken_branches_of(reader, row->line);
    for (size_t i = 0; i < untaken.count && ftell(out) <= FINDINGS_END; i++) {
        fprintf(out, "%*s | ^ '", width + 8, "");
        put_plain(out, untaken.items[i].source);
        fprintf(out, "' %s\n", untaken.items[i].words);
    }
    untaken_branches_free(&untaken);
}

// Returns how many misses were left out for lack of room.
static size_t write_block(struct comment *comment, struct condition_reader *reader,
                          const struct excerpt *excerpt, const struct row *first,
                          const struct row *end) {
    FILE *out = comment->out;
    const struct row *row = first;
    if (ftell(out) <= FINDINGS_END) {
        int width = 0;
        for (const struct row *each = first; each < end; each++) {
            int length = strlen(words_of_row(reader, each).text);
            width = length > width ? length : width;
        }
        write_caption(comment, reader->file, first, end);
        fputs("```text\n", out);
        for (; row < end && ftell(out) <= FINDINGS_END; row++)
            write_row(out, reader, row, file_text_line(&excerpt->text, row->number), width);
        fputs("```\n\n", out);
    }
    size_t omitted = 0;
    for (; row < end; row++)
        omitted += row->is_missed;
    return omitted;
}

// Without the lines around them, all the misses of a file share one block.
static size_t write_findings_of(struct comment *comment, const struct verdict_file *file,
                                enum excerpt_scope scope) {
    FILE *out = comment->out;
    size_t omitted = 0;
    ARRAY_EACH (line, &file->lines)
        omitted += *finding_of(comment->verdict, file, line).text != '\0';
    if (!omitted || ftell(out) > FINDINGS_END)
        return omitted;
    fputs("#### ", out);
    put_span(out, file->name, in_text);
    fprintf(out, "%s%s\n\n", file->note ? ": " : "", file->note ? file->note : "");

    struct excerpt excerpt;
    struct condition_reader reader = {.verdict = comment->verdict, .file = file};
    excerpt_make(&excerpt, comment->verdict, file, scope);
    omitted = 0;
    for (size_t start = 0, end = 0; start < excerpt.count; start = end) {
        end = scope == EXCERPT_MISSES ? excerpt.count : start + 1;
        while (end < excerpt.count && !excerpt.items[end].follows_gap)
            end++;
        omitted +=
            write_block(comment, &reader, &excerpt, excerpt.items + start, excerpt.items + end);
    }
    branch_names_free(&reader.names);
    excerpt_free(&excerpt);
    return omitted;
}

static size_t try_findings(struct comment *comment, enum excerpt_scope scope) {
    size_t omitted = 0;
    ARRAY_EACH (file, &comment->verdict->files)
        omitted += write_findings_of(comment, file, scope);
    return omitted;
}

// The misses matter more than the lines around them.
static void write_findings(struct comment *comment) {
    long start = ftell(comment->out);
    if (!try_findings(comment, EXCERPT_NEAR_MISSES))
        return;
    fseek(comment->out, start, SEEK_SET);
    size_t omitted = try_findings(comment, EXCERPT_MISSES);
    if (omitted)
        fprintf(comment->out,
                "%zu more lines do not fit in a comment; `profctl report` shows them all.\n\n",
                omitted);
}

static void write_comment(struct comment *comment) {
    static const char *const signs[] = {
        [GATE_PASSES] = "\u2705 ", [GATE_IS_IDLE] = "\u2796 ", [GATE_FAILS] = "\u274c "};
    const struct verdict *verdict = comment->verdict;
    FILE *out = comment->out;
    fputs("### Coverage\n\n", out);
    write_paragraph(out, "\u274c **", failure_summary(verdict), "**");
    write_paragraph(out, "**", verdict_summary(verdict), "**");
    ARRAY_EACH (gate, &verdict->gates)
        write_paragraph(out, signs[gate_look(verdict, gate)], gate_summary(verdict, gate), "");
    write_paragraph(out, "", deletion_summary(verdict), "");
    write_paragraph(out, "", unchanged_summary(verdict), "");
    write_paragraph(out, "", commits_summary(verdict), "");
    write_problems(verdict, out);
    write_remarks(comment, REMARKS_NEW, NEW_REMARKS_END);
    write_table(verdict, out);
    write_findings(comment);
    write_remarks(comment, REMARKS_LEFT_OUT, LEFT_OUT_END);
    write_remarks(comment, REMARKS_JOBS, JOBS_END);
}

void write_markdown(const struct verdict *verdict, FILE *out) {
    char *page = NULL;
    size_t size = 0;
    struct comment comment = {.verdict = verdict, .out = open_memstream(&page, &size)};
    if (!comment.out)
        xmalloc_failed(size);
    // A link to other text than the report shows is worse than none.
    if (!verdict->has_uncommitted_changes && verdict->root)
        links_open(&comment.links, verdict->root, verdict->head);
    write_comment(&comment);
    links_close(&comment.links);
    if (fclose(comment.out) != 0)
        xmalloc_failed(size);
    fwrite(page, 1, size, out);
    free(page);
}

// Markdown for a pull request. Whatever comes from the user's tree stands inside a code span or a
// fenced block, where no renderer gives it a meaning.
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "cli/formats/wording.h"
#include "cli/verdict/file_text.h"

#include <inttypes.h>

// GitHub refuses a comment above 65,536 characters. Each part ends before it passes its mark.
enum { PROBLEMS_END = 10000, TABLE_END = 25000, FINDINGS_END = 55000, LONGEST_TEXT = 300 };

static void put_shortened(FILE *out, const char *text, size_t length) {
    size_t shown = length < LONGEST_TEXT ? length : LONGEST_TEXT;
    while (shown && shown < length && (text[shown] & 0xc0) == 0x80)
        shown--;
    char *start = xstrndup(text, shown);
    put_plain(out, start);
    free(start);
    fputs(shown < length ? "..." : "", out);
}

static void put_name(FILE *out, const char *name) {
    // These two would end the span or its table cell, and no escape works in every renderer.
    static const struct replacement delimiters[] = {{'`', "\\x60"}, {'|', "\\x7c"}, {0}};
    fputc('`', out);
    put_escaped(out, name, delimiters);
    fputc('`', out);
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
        size_t length = strcspn(problem->message, "\n");
        fprintf(out, "%s: ", severity_names[problem->severity]);
        put_shortened(out, problem->message, length);
        if (problem->message[length]) {
            fputs("\n    ", out);
            put_shortened(out, problem->message + length + 1,
                          strlen(problem->message) - length - 1);
        }
        fputc('\n', out);
    }
    if (omitted)
        fprintf(out, "and %zu more\n", omitted);
    fputs("```\n\n", out);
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
        put_name(out, file->name);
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

// Returns how many were left out for lack of room.
static size_t write_findings(const struct verdict *verdict, const struct verdict_file *file,
                             FILE *out) {
    struct file_text text = {0};
    size_t omitted = 0, shown = 0;
    ARRAY_EACH (line, &file->lines) {
        struct finding finding = finding_of(verdict, file, line);
        if (!*finding.text || ftell(out) > FINDINGS_END) {
            omitted += *finding.text != '\0';
            continue;
        }
        if (!shown++) {
            file_text_read(&text, file->path);
            fputs("#### ", out);
            put_name(out, file->name);
            fprintf(out, "%s%s\n\n```text\n", file->note ? ": " : "", file->note ? file->note : "");
        }
        const char *source = file_text_line(&text, line->number);
        fprintf(out, "%5" PRIu32 "  %-14s | ", line->number, finding.text);
        put_shortened(out, source, strlen(source));
        fputc('\n', out);
    }
    fputs(shown ? "```\n\n" : "", out);
    file_text_free(&text);
    return omitted;
}

static void write_page(const struct verdict *verdict, FILE *out) {
    char *summary = verdict_summary(verdict);
    fprintf(out, "### Coverage\n\n**%s**\n\n", summary);
    free(summary);
    ARRAY_EACH (gate, &verdict->gates) {
        summary = gate_summary(verdict, gate);
        fprintf(out, "%s %s\n\n", gate->met ? "\u2705" : "\u274c", summary);
        free(summary);
    }
    write_problems(verdict, out);
    write_table(verdict, out);
    size_t omitted = 0;
    ARRAY_EACH (file, &verdict->files)
        omitted += write_findings(verdict, file, out);
    if (omitted)
        fprintf(out, "%zu more lines do not fit in a comment; `profctl report` shows them all.\n",
                omitted);
}

void write_markdown(const struct verdict *verdict, FILE *out) {
    // In memory first, because a pipe cannot tell how much was written.
    char *page = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&page, &size);
    if (memory)
        write_page(verdict, memory);
    if (!memory || fclose(memory) != 0)
        xmalloc_failed(size);
    fwrite(page, 1, size, out);
    free(page);
}

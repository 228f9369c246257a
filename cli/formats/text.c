// The verdict for a terminal. Each missed line starts with FILE:LINE, so editors can jump to it.
#include "cli/base/demangle.h"
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "cli/verdict/file_text.h"
#include "cli/wording/remarks.h"
#include "cli/wording/wording.h"

#include <inttypes.h>
#include <unistd.h>

// After a failed build every line is "never compiled", and the compiler's error must stay in sight.
enum { NEVER_COMPILED_LIMIT = 3 };
enum { REMARK_LIMIT = 10, NEW_REMARK_LIMIT = 100 };

struct palette {
    const char *bad, *doubtful, *good, *strong, *reset;
};

static const struct palette *palette_for(FILE *out) {
    static const struct palette none = {"", "", "", "", ""};
    static const struct palette ansi = {"\033[31m", "\033[33m", "\033[32m", "\033[1m", "\033[0m"};
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool wanted = !(refusal && *refusal) && !(terminal && equal(terminal, "dumb"));
    return wanted && isatty(fileno(out)) ? &ansi : &none;
}

static int digits_of(uint64_t number) {
    return snprintf(NULL, 0, "%" PRIu64, number);
}

static void write_heading(const struct verdict_file *file, const char *lead, const char *text,
                          const struct palette *colour, FILE *out) {
    fputs(colour->strong, out);
    put_plain(out, file->name);
    fprintf(out, ": %s", lead);
    put_plain(out, text);
    fprintf(out, "%s\n", colour->reset);
}

static void write_function(const struct verdict_file *file, const struct verdict_function *function,
                           const struct palette *colour, FILE *out) {
    char *name = symbol_short_name(function->symbol);
    write_heading(file, "in ", name, colour, out);
    free(name);
}

// Returns whether the file has any.
static bool write_findings(const struct verdict *verdict, const struct verdict_file *file,
                           const struct palette *colour, FILE *out) {
    int number_width = 0, words_width = 0;
    ARRAY_EACH (line, &file->lines) {
        int width = strlen(finding_of(verdict, file, line).text);
        words_width = width > words_width ? width : words_width;
        number_width = width ? digits_of(line->number) : number_width;
    }
    if (!words_width)
        return false;

    struct file_text text;
    file_text_read(&text, file->path);
    if (file->note)
        write_heading(file, "", file->note, colour, out);
    uint32_t function = 0, never_compiled = 0;
    ARRAY_EACH (line, &file->lines) {
        struct finding finding = finding_of(verdict, file, line);
        if (!*finding.text || (file->is_unbuilt && ++never_compiled > NEVER_COMPILED_LIMIT))
            continue;
        if (line->function && line->function != function)
            write_function(file, &file->functions.items[line->function - 1], colour, out);
        else if (line->function != function)
            fputc('\n', out);
        function = line->function;
        put_plain(out, file->name);
        fprintf(out, ":%" PRIu32 ": %*s%s%-*s%s | ", line->number,
                number_width - digits_of(line->number), "",
                line->state == LINE_NOT_RUN ? colour->bad : colour->doubtful, words_width,
                finding.text, colour->reset);
        put_plain(out, file_text_line(&text, line->number));
        fputc('\n', out);
    }
    if (never_compiled > NEVER_COMPILED_LIMIT) {
        put_plain(out, file->name);
        fprintf(out, ": and %" PRIu32 " more\n", never_compiled - NEVER_COMPILED_LIMIT);
    }
    file_text_free(&text);
    return true;
}

static void write_file_table(const struct verdict *verdict, const struct palette *colour,
                             FILE *out) {
    int width = digits_of(verdict->totals.lines.total);
    ARRAY_EACH (file, &verdict->files) {
        struct ratio lines = file->totals.lines;
        if (!lines.total)
            continue;
        fprintf(out, "%s%6s%s  %*" PRIu64 " of %-*" PRIu64 "  ",
                lines.covered == lines.total ? colour->good : colour->bad,
                percentage_of(lines).text, colour->reset, width, lines.covered, width, lines.total);
        put_plain(out, file->name);
        fputc('\n', out);
    }
}

// Indented, so that no script takes them for misses.
static void write_remarks(const struct verdict *verdict, enum remark_topic topic,
                          const struct palette *colour, FILE *out) {
    bool is_new = topic == REMARKS_NEW;
    struct remarks remarks = remarks_on(verdict, topic, is_new ? NEW_REMARK_LIMIT : REMARK_LIMIT);
    if (remarks.count)
        fprintf(out, "%s%s%s:%s\n", colour->strong, is_new ? colour->doubtful : "", remarks.heading,
                colour->reset);
    ARRAY_EACH (remark, &remarks) {
        char *text = remark_text(remark);
        fputs("  ", out);
        put_plain(out, text);
        fputc('\n', out);
        free(text);
    }
    fputs(remarks.count ? "\n" : "", out);
    remarks_free(&remarks);
}

// This and write_conclusion free the words, which may be NULL.
static void write_aside(char *words, FILE *out) {
    if (words)
        fprintf(out, "%s\n", words);
    free(words);
}

static void write_conclusion(char *words, const char *tone, const struct palette *colour,
                             FILE *out) {
    if (words)
        fprintf(out, "%s%s%s%s\n", colour->strong, tone, words, colour->reset);
    free(words);
}

// The summary and the gates stay last, where scripts look for them.
void write_text(const struct verdict *verdict, FILE *out) {
    const struct palette *colour = palette_for(out);
    ARRAY_EACH (file, &verdict->files)
        if (write_findings(verdict, file, colour, out))
            fputc('\n', out);
    write_remarks(verdict, REMARKS_JOBS, colour, out);
    write_remarks(verdict, REMARKS_LEFT_OUT, colour, out);
    write_remarks(verdict, REMARKS_NEW, colour, out);
    write_aside(commits_summary(verdict), out);
    write_aside(deletion_summary(verdict), out);
    write_aside(unchanged_summary(verdict), out);
    write_conclusion(failure_summary(verdict), colour->bad, colour, out);
    write_file_table(verdict, colour, out);

    struct ratio lines = verdict->totals.lines;
    bool good = verdict_status(verdict) != STATUS_DATA && !verdict->command_status &&
                lines.covered == lines.total;
    write_conclusion(verdict_summary(verdict), good ? colour->good : colour->bad, colour, out);
    const char *tones[] = {
        [GATE_PASSES] = colour->good, [GATE_IS_IDLE] = "", [GATE_FAILS] = colour->bad};
    ARRAY_EACH (gate, &verdict->gates)
        write_conclusion(gate_summary(verdict, gate), tones[gate_look(verdict, gate)], colour, out);
}

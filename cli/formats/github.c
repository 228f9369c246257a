// GitHub Actions workflow commands. GitHub shows only the first few of each level, so neighbouring
// missed lines share one annotation.
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "cli/formats/wording.h"

#include <inttypes.h>

static const struct replacement in_property[] = {{':', "%3A"},  {',', "%2C"},  {'%', "%25"},
                                                 {'\r', "%0D"}, {'\n', "%0A"}, {0}};
static const struct replacement *const in_message = in_property + 2;

static void start_command(FILE *out, const char *level, const char *file) {
    fprintf(out, "::%s ", level);
    if (file) {
        fputs("file=", out);
        put_escaped(out, file, in_property);
        fputc(',', out);
    }
}

static void finish_command(FILE *out, const char *message) {
    fputs("title=Coverage::", out);
    put_escaped(out, message, in_message);
    fputc('\n', out);
}

// The last of the consecutive missed lines that have the state of `first`.
static const struct verdict_line *end_of_run(const struct verdict_file *file,
                                             const struct verdict_line *first) {
    const struct verdict_line *last = first, *end = file->lines.items + file->lines.count;
    for (const struct verdict_line *next = first + 1;
         line_is_missed(first->state) && next < end && next->number == next[-1].number + 1;
         next++) {
        if (next->state == first->state)
            last = next;
        else if (next->state != LINE_NO_CODE)
            break;
    }
    return last;
}

static void write_findings(const struct verdict *verdict, const struct verdict_file *file,
                           FILE *out) {
    for (size_t i = 0; i < file->lines.count; i++) {
        const struct verdict_line *first = &file->lines.items[i];
        struct finding finding = finding_of(verdict, file, first);
        if (!*finding.text)
            continue;
        const struct verdict_line *last = end_of_run(file, first);
        i += last - first;

        struct buffer message = {0};
        buffer_printf(&message, "Line%s %" PRIu32, last == first ? "" : "s", first->number);
        if (last != first)
            buffer_printf(&message, "-%" PRIu32, last->number);
        buffer_printf(&message, ": %s", finding.text);
        if (file->note)
            buffer_printf(&message, " (%s)", file->note);
        start_command(out, "warning", file->name);
        fprintf(out, "line=%" PRIu32 ",endLine=%" PRIu32 ",", first->number, last->number);
        finish_command(out, message.data);
        buffer_free(&message);
    }
}

static void write_conclusion(FILE *out, const char *level, char *words) {
    start_command(out, level, NULL);
    finish_command(out, words);
    free(words);
}

void write_github(const struct verdict *verdict, FILE *out) {
    static const char *const levels[] = {
        [SEVERITY_NOTE] = "notice", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    write_conclusion(out, "notice", verdict_summary(verdict));
    ARRAY_EACH (gate, &verdict->gates)
        write_conclusion(out, gate->met ? "notice" : "error", gate_summary(verdict, gate));
    ARRAY_EACH (problem, &verdict->problems) {
        start_command(out, levels[problem->severity], problem->file);
        finish_command(out, problem->message);
    }
    ARRAY_EACH (file, &verdict->files)
        write_findings(verdict, file, out);
}

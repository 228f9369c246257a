// The whole verdict as JSON; docs/reports.md defines the fields. It is written one line of source
// at a time, because a tree of json-c objects takes a kilobyte for each.
#include "cli/base/json.h"
#include "cli/formats/formats.h"
#include "cli/verdict/file_text.h"

#include <inttypes.h>

enum { REPORT_VERSION = 1 };

static void put_string(FILE *out, const char *before, const char *text) {
    json_object *string = text ? json_new_text(text) : NULL;
    fputs(before, out);
    fputs(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE), out);
    json_object_put(string);
}

static const char *boolean(bool value) {
    return value ? "true" : "false";
}

static void put_ratio(FILE *out, const char *key, struct ratio ratio) {
    fprintf(out, "\"%s\": {\"covered\": %" PRIu64 ", \"total\": %" PRIu64 "}, ", key, ratio.covered,
            ratio.total);
}

static void write_totals(const struct totals *totals, FILE *out) {
    fputs("\"totals\": {", out);
    put_ratio(out, "lines", totals->lines);
    put_ratio(out, "functions", totals->functions);
    put_ratio(out, "branches", totals->branches);
    put_ratio(out, "conditions", totals->conditions);
    fputs("\"states\": {", out);
    for (int state = 0; state < LINE_STATE_COUNT; state++)
        fprintf(out, "%s\"%s\": %" PRIu64, state ? ", " : "", line_state_keys[state],
                totals->states[state]);
    fputs("}}", out);
}

static void write_outcomes(const struct verdict_file *file, const struct verdict_line *line,
                           enum outcome_kind kind, FILE *out) {
    bool any = false;
    for (uint32_t i = 0; i < line->outcome_count; i++) {
        const struct covered_outcome *outcome = &file->outcomes.items[line->first_outcome + i];
        if (outcome->kind != kind)
            continue;
        fputs(any                      ? ", "
              : kind == OUTCOME_BRANCH ? ", \"branches\": ["
                                       : ", \"conditions\": [",
              out);
        if (kind == OUTCOME_BRANCH)
            fprintf(out, "%" PRIu64, outcome->count);
        else
            fputs(boolean(outcome->count), out);
        any = true;
    }
    fputs(any ? "]" : "", out);
}

static void write_line(const struct verdict *verdict, const struct verdict_file *file,
                       const struct verdict_line *line, const struct file_text *text, FILE *out) {
    fprintf(out, "{\"line\": %" PRIu32 ", \"state\": \"%s\"", line->number,
            line_state_keys[line->state]);
    if (line->state == LINE_RAN || line->state == LINE_NOT_RUN)
        fprintf(out, ", \"count\": %" PRIu64, line->count);
    write_outcomes(file, line, OUTCOME_BRANCH, out);
    write_outcomes(file, line, OUTCOME_CONDITION, out);
    for (uint32_t i = 0; i < line->label_count; i++)
        put_string(out, i ? ", " : ", \"labels\": [",
                   verdict->labels.items[file->line_labels.items[line->first_label + i]]);
    fputs(line->label_count ? "]" : "", out);
    for (uint32_t i = 0; i < line->job_count; i++)
        put_string(out, i ? ", " : ", \"jobs\": [",
                   verdict->jobs.items[file->line_jobs.items[line->first_job + i]]);
    fputs(line->job_count ? "]" : "", out);
    if (line_is_missed(line->state) && !file->stale)
        put_string(out, ", \"text\": ", file_text_line(text, line->number));
    fputc('}', out);
}

static void start_item(FILE *out, bool first, int depth) {
    fprintf(out, "%s\n%*s", first ? "" : ",", depth * 2, "");
}

static void write_file(const struct verdict *verdict, const struct verdict_file *file, FILE *out) {
    put_string(out, "{\"path\": ", file->name);
    put_string(out, ", \"note\": ", file->note);
    fprintf(out, ", \"stale\": %s,\n      ", boolean(file->stale));
    write_totals(&file->totals, out);

    fputs(",\n      \"functions\": [", out);
    ARRAY_EACH (function, &file->functions) {
        start_item(out, function == file->functions.items, 4);
        put_string(out, "{\"name\": ", function->name);
        put_string(out, ", \"symbol\": ", function->symbol);
        fprintf(out, ", \"line\": %" PRIu32 ", \"count\": %" PRIu64 "}",
                function->first_selected_line, function->count);
    }

    struct file_text text = {0};
    if (file->totals.lines.covered < file->totals.lines.total)
        file_text_read(&text, file->path);
    fputs("],\n      \"lines\": [", out);
    ARRAY_EACH (line, &file->lines) {
        start_item(out, line == file->lines.items, 4);
        write_line(verdict, file, line, &text, out);
    }
    fputs("]}", out);
    file_text_free(&text);
}

static void write_judgement(const struct verdict *verdict, FILE *out) {
    enum status status = verdict_status(verdict);
    fprintf(out, "\"status\": %d,\n  \"complete\": %s,\n  \"gates\": [", status,
            boolean(status != STATUS_DATA));
    ARRAY_EACH (gate, &verdict->gates) {
        start_item(out, gate == verdict->gates.items, 2);
        fprintf(out, "{\"subject\": \"%s\", \"threshold\": %s, \"met\": %s, \"satisfied\": %s}",
                gate->subject, gate->threshold, boolean(gate->met),
                boolean(gate_is_satisfied(verdict, gate)));
    }
    fputs("],\n  \"problems\": [", out);
    ARRAY_EACH (problem, &verdict->problems) {
        start_item(out, problem == verdict->problems.items, 2);
        put_string(out, "{\"severity\": ", severity_names[problem->severity]);
        put_string(out, ", \"kind\": ", problem->kind);
        put_string(out, ", \"file\": ", problem->file);
        put_string(out, ", \"message\": ", problem->message);
        fputc('}', out);
    }
    fputc(']', out);
}

static void write_strings(const char *key, const struct strings *strings, FILE *out) {
    fprintf(out, ",\n  \"%s\": [", key);
    ARRAY_EACH (string, strings)
        put_string(out, string == strings->items ? "" : ", ", *string);
    fputc(']', out);
}

static void write_change(const struct verdict *verdict, FILE *out) {
    put_string(out, ",\n  \"base\": ", verdict->base);
    put_string(out, ",\n  \"head\": ", verdict->head);
    fprintf(out, ",\n  \"uncommitted_changes\": %s", boolean(verdict->has_uncommitted_changes));
    fprintf(out, ",\n  \"removed_lines\": %" PRIu64, verdict->removed_lines);
    fprintf(out, ",\n  \"unchanged_misses\": %" PRIu64, verdict->unchanged_misses);
}

static void write_waivers(const struct verdict *verdict, FILE *out) {
    fputs(",\n  \"waivers\": [", out);
    ARRAY_EACH (waiver, &verdict->waivers) {
        start_item(out, waiver == verdict->waivers.items, 2);
        put_string(out, "{\"kind\": ", waiver_keys[waiver->kind]);
        put_string(out, ", \"path\": ", waiver->file);
        fprintf(out,
                ", \"first_line\": %" PRIu32 ", \"last_line\": %" PRIu32 ", \"lines\": %" PRIu32,
                waiver->first_line, waiver->last_line, waiver->line_count);
        put_string(out, ", \"reason\": ", waiver->reason);
        fprintf(out, ", \"new\": %s}", boolean(waiver->is_new));
    }
    fputc(']', out);
}

void write_json(const struct verdict *verdict, FILE *out) {
    static const char *const origins[] = {
        [SELECTION_CHANGE] = "change", [SELECTION_LIST] = "list", [SELECTION_ALL] = "all"};
    fprintf(out, "{\n  \"format\": \"profctl-report\",\n  \"version\": %d", REPORT_VERSION);
    put_string(out, ",\n  \"selection\": ", origins[verdict->origin]);
    put_string(out, ",\n  \"mode\": ", mode_names[verdict->mode]);
    put_string(out, ",\n  \"root\": ", verdict->root);
    write_change(verdict, out);
    fprintf(out, ",\n  \"command_status\": %d,\n  ", verdict->command_status);
    write_judgement(verdict, out);
    fputs(",\n  ", out);
    write_totals(&verdict->totals, out);
    write_strings("labels", &verdict->labels, out);
    write_strings("jobs", &verdict->jobs, out);
    write_strings("new_settings", &verdict->new_settings, out);
    write_waivers(verdict, out);
    fputs(",\n  \"left_out\": [", out);
    ARRAY_EACH (file, &verdict->left_out) {
        start_item(out, file == verdict->left_out.items, 2);
        put_string(out, "{\"path\": ", file->name);
        fprintf(out, ", \"reason\": \"%s\"}", omission_keys[file->omission]);
    }
    fputs("],\n  \"files\": [", out);
    ARRAY_EACH (file, &verdict->files) {
        start_item(out, file == verdict->files.items, 2);
        write_file(verdict, file, out);
    }
    fputs("]\n}\n", out);
}

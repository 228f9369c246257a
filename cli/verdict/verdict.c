#include "cli/verdict/verdict.h"

#include "select/path.h"

#include <stdarg.h>

const char *const line_state_keys[] = {"ran",          "not_run",        "not_compiled",
                                       "not_measured", "never_compiled", "no_code",
                                       "excluded",     "unchanged",      "unbuilt"};
const char *const line_state_words[] = {"ran",          "did not run",    "not compiled",
                                        "not measured", "never compiled", "no code",
                                        "excluded",     "unchanged",      "unbuilt"};
const char *const waiver_keys[] = {"comment",   "branches", "pattern", "path",
                                   "unchanged", "disabled", "unbuilt"};
const char *const severity_names[] = {"note", "warning", "error"};

void verdict_add_problem(struct verdict *verdict, enum severity severity, const char *kind,
                         const char *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    ARRAY_ADD(&verdict->problems, {severity, kind, file ? xstrdup(file) : NULL, message});
}

static void ratio_count(struct ratio *ratio, bool covered) {
    ratio->covered += covered;
    ratio->total++;
}

static void add_file_to_totals(struct totals *totals, const struct verdict_file *file) {
    ARRAY_EACH (line, &file->lines) {
        totals->states[line->state]++;
        if (line_is_code(line->state))
            ratio_count(&totals->lines, line->state == LINE_RAN);
    }
    ARRAY_EACH (function, &file->functions)
        ratio_count(&totals->functions, function->count > 0);
    ARRAY_EACH (outcome, &file->outcomes)
        ratio_count(outcome->kind == OUTCOME_BRANCH ? &totals->branches : &totals->conditions,
                    outcome->count > 0);
}

void verdict_sum(struct verdict *verdict) {
    verdict->totals = (struct totals){0};
    ARRAY_EACH (file, &verdict->files) {
        file->totals = (struct totals){0};
        add_file_to_totals(&file->totals, file);
        add_file_to_totals(&verdict->totals, file);
    }
}

bool gate_is_satisfied(const struct verdict *verdict, const struct gate *gate) {
    ARRAY_EACH (other, &verdict->gates)
        if (other->met && equal(other->subject, "branches") == equal(gate->subject, "branches"))
            return true;
    return false;
}

enum status verdict_status(const struct verdict *verdict) {
    ARRAY_EACH (problem, &verdict->problems)
        if (problem->severity == SEVERITY_ERROR)
            return STATUS_DATA;
    ARRAY_EACH (gate, &verdict->gates)
        if (!gate_is_satisfied(verdict, gate))
            return STATUS_GATE;
    return STATUS_OK;
}

const char *name_in_report(const char *path, const char *root) {
    const char *name = path_below(path, root);
    return name ? name : path;
}

void ratio_add(struct ratio *sum, struct ratio part) {
    sum->covered += part.covered;
    sum->total += part.total;
}

struct ratio exported_lines(const struct totals *totals) {
    struct ratio lines = {.covered = totals->states[LINE_RAN]};
    for (enum line_state state = 0; state < LINE_STATE_COUNT; state++)
        lines.total += line_is_exported(state) ? totals->states[state] : 0;
    return lines;
}

struct verdict_line *line_at_or_after(const struct verdict_file *file, uint32_t number) {
    size_t low = COUNT_LEADING(line, file->lines.items, file->lines.count, line->number < number);
    return file->lines.items + low;
}

struct ratio line_outcomes(const struct verdict_file *file, const struct verdict_line *line,
                           enum outcome_kind kind) {
    struct ratio ratio = {0};
    for (uint32_t i = 0; i < line->outcome_count; i++) {
        const struct covered_outcome *outcome = &file->outcomes.items[line->first_outcome + i];
        if (outcome->kind == kind)
            ratio_count(&ratio, outcome->count > 0);
    }
    return ratio;
}

bool file_has_state(const struct verdict_file *file, enum line_state state) {
    ARRAY_EACH (line, &file->lines)
        if (line->state == state)
            return true;
    return false;
}

void verdict_file_free(struct verdict_file *file) {
    ARRAY_EACH (run, &file->unchanged)
        free(run->reason);
    ARRAY_FREE(&file->unchanged);
    ARRAY_EACH (function, &file->functions) {
        free(function->name);
        free(function->symbol);
    }
    ARRAY_EACH (removal, &file->removals)
        free(removal->text);
    ARRAY_FREE(&file->removals);
    ARRAY_FREE(&file->line_jobs);
    ARRAY_FREE(&file->lines);
    ARRAY_FREE(&file->functions);
    ARRAY_FREE(&file->outcomes);
    ARRAY_FREE(&file->line_labels);
    free(file->path);
    free(file->note);
}

void verdict_free(struct verdict *verdict) {
    ARRAY_EACH (file, &verdict->files)
        verdict_file_free(file);
    ARRAY_EACH (file, &verdict->shrunk_files)
        verdict_file_free(file);
    ARRAY_FREE(&verdict->shrunk_files);
    ARRAY_EACH (problem, &verdict->problems) {
        free(problem->file);
        free(problem->message);
    }
    ARRAY_EACH (file, &verdict->left_out)
        free(file->name);
    ARRAY_EACH (waiver, &verdict->waivers) {
        free(waiver->file);
        free(waiver->reason);
    }
    ARRAY_FREE(&verdict->waivers);
    strings_free(&verdict->jobs);
    strings_free(&verdict->new_settings);
    free(verdict->build_doubt);
    free(verdict->base);
    free(verdict->head);
    ARRAY_FREE(&verdict->left_out);
    ARRAY_FREE(&verdict->files);
    ARRAY_FREE(&verdict->problems);
    ARRAY_FREE(&verdict->gates);
    strings_free(&verdict->labels);
    free(verdict->root);
    *verdict = (struct verdict){0};
}

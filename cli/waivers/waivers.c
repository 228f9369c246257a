#include "cli/waivers/waivers.h"

#include "cli/waivers/statements.h"

struct file_waiving {
    struct verdict *verdict;
    struct verdict_file *file;
    struct side text; // read on demand
    size_t open;      // 1 + the place of the waiver that the next line may join, or 0
    bool has_waived;
};

static const struct source *source_of(struct file_waiving *waiving) {
    if (!waiving->text.sources.count) {
        struct buffer text = {0};
        source_text_read(waiving->file->path, &text);
        side_add_file(&waiving->text, waiving->file->path, &text);
    }
    return waiving->text.sources.items;
}

static bool same_reason(const char *a, const char *b) {
    return a && b ? equal(a, b) : a == b;
}

// Lines that are waived for one reason, with no other code between them, are listed together.
static void waive_line(struct file_waiving *waiving, struct verdict_line *line,
                       enum waiver_kind kind, const char *reason) {
    struct waiver *waiver =
        waiving->open ? &waiving->verdict->waivers.items[waiving->open - 1] : NULL;
    if (!waiver || waiver->kind != kind || !same_reason(waiver->reason, reason) ||
        (kind == WAIVER_PATTERN && waiver->last_line + 1 != line->number))
        waiver =
            ARRAY_ADD(&waiving->verdict->waivers, {kind, xstrdup(waiving->file->name), line->number,
                                                   .reason = reason ? xstrdup(reason) : NULL});
    waiving->open = waiver + 1 - waiving->verdict->waivers.items;
    waiver->last_line = line->number;
    waiver->line_count++;
    if (kind == WAIVER_UNBUILT)
        waiver->first_line = waiver->last_line = 0;
    *line = (struct verdict_line){.number = line->number,
                                  .state = kind == WAIVER_PATTERN     ? LINE_EXCLUDED
                                           : kind == WAIVER_UNCHANGED ? LINE_UNCHANGED
                                                                      : LINE_UNBUILT};
    waiving->has_waived = true;
}

static char *describe_group(const struct source *source, uint32_t number) {
    if (number > source->groups.count)
        return xstrdup("#if");
    const struct source_group *group = &source->groups.items[number - 1];
    struct buffer words = {0};
    buffer_add_text(&words, "#");
    for (size_t i = 0; i < group->directive.size; i++) {
        bool is_blank = strchr(" \t\r\n\\", group->directive.data[i]);
        if (!is_blank || words.data[words.size - 1] != ' ')
            buffer_add_byte(&words, is_blank ? ' ' : group->directive.data[i]);
    }
    if (!equal(words.data, "#else") || group->first_choice == number)
        return buffer_take(&words);
    buffer_free(&words);
    char *first = describe_group(source, group->first_choice);
    return reconcat(first, "#else of ", first, NULL);
}

static const struct unchanged_run *run_of(const struct verdict_file *file, uint32_t number) {
    return ARRAY_FIND(run, &file->unchanged,
                      run->last_line < number ? -1 : run->first_line > number);
}

static void waive_lines(const struct waiving *options, struct file_waiving *waiving) {
    struct verdict *verdict = waiving->verdict;
    const char **patterns = NULL;
    size_t line_count = options->patterns.count ? source_of(waiving)->lines.count : 0;
    if (line_count)
        patterns = match_statements(options, &waiving->text);
    ARRAY_EACH (line, &waiving->file->lines) {
        const struct unchanged_run *run = run_of(waiving->file, line->number);
        if (!line_is_code(line->state))
            continue;
        if (options->skips_unbuilt && line->state == LINE_NEVER_COMPILED &&
            verdict->saw_whole_build) {
            waive_line(waiving, line, WAIVER_UNBUILT, NULL);
        } else if (options->skips_unbuilt && line->disabled_by) {
            char *directive = describe_group(source_of(waiving), line->disabled_by);
            waive_line(waiving, line, WAIVER_DISABLED, directive);
            free(directive);
        } else if (options->skips_unchanged && run) {
            waive_line(waiving, line, WAIVER_UNCHANGED, run->reason);
        } else if (patterns && line->number <= line_count && patterns[line->number]) {
            waive_line(waiving, line, WAIVER_PATTERN, patterns[line->number]);
        } else {
            verdict->unchanged_misses += run && line_is_missed(line->state);
            waiving->open = 0;
        }
    }
    free(patterns);
}

static void drop_unused_outcomes(struct verdict_file *file) {
    size_t kept = 0;
    ARRAY_EACH (line, &file->lines) {
        uint32_t first = kept;
        for (uint32_t i = 0; i < line->outcome_count; i++)
            file->outcomes.items[kept++] = file->outcomes.items[line->first_outcome + i];
        line->first_outcome = first;
    }
    file->outcomes.count = kept;
}

// A function is listed for the sake of its lines that ran or did not.
static void drop_unused_functions(struct verdict_file *file) {
    uint32_t *numbers = xcalloc(file->functions.count + 1, sizeof *numbers), kept = 0;
    const struct verdict_line *end = file->lines.items + file->lines.count;
    ARRAY_EACH (function, &file->functions) {
        const struct verdict_line *line = line_at_or_after(file, function->first_selected_line);
        while (line < end && line->number <= function->last_line && line->state > LINE_NOT_RUN)
            line++;
        if (line < end && line->number <= function->last_line) {
            function->first_selected_line = line->number;
            file->functions.items[kept++] = *function;
            numbers[function + 1 - file->functions.items] = kept;
        } else {
            free(function->name);
            free(function->symbol);
        }
    }
    file->functions.count = kept;
    ARRAY_EACH (line, &file->lines)
        line->function = numbers[line->function];
    free(numbers);
}

static void waive_file(const struct waiving *options, struct verdict *verdict,
                       struct verdict_file *file) {
    struct file_waiving waiving = {.verdict = verdict, .file = file};
    if (!file->stale)
        waive_lines(options, &waiving);
    side_free(&waiving.text);
    if (!waiving.has_waived)
        return;
    drop_unused_outcomes(file);
    drop_unused_functions(file);
    file->is_unbuilt &=
        file_has_state(file, LINE_NEVER_COMPILED) || file_has_state(file, LINE_NOT_COMPILED);
}

// The note on changed constants has no cause if none has a new token.
static bool has_new_macro_line(const struct verdict_file *file) {
    struct buffer text = {0};
    struct source source;
    source_text_read(file->path, &text);
    source_scan(&source, file->path, &text);
    bool found = false;
    ARRAY_EACH (line, &file->lines)
        found |= line->state == LINE_NO_CODE && source_line(&source, line->number)->macro &&
                 source_line(&source, line->number)->has_text && !run_of(file, line->number);
    source_free(&source);
    return found;
}

static bool is_settled(const struct waiving *options, const struct problem *problem,
                       const struct map *files) {
    const struct verdict_file *file = problem->file ? map_get_text(files, problem->file) : NULL;
    if (equal(problem->kind, "macro"))
        return file && options->skips_unchanged && !has_new_macro_line(file);
    return equal(problem->kind, "never_compiled") && file &&
           !file_has_state(file, LINE_NEVER_COMPILED);
}

// "Never compiled" is no fault of a file that no longer has such a line.
static void settle_problems(const struct waiving *options, struct verdict *verdict) {
    struct map files = {0};
    bool has_unread = false;
    ARRAY_EACH (file, &verdict->files) {
        *map_place_text(&files, file->name) = file;
        has_unread |= file_has_state(file, LINE_NEVER_COMPILED);
    }
    size_t kept = 0;
    ARRAY_EACH (problem, &verdict->problems) {
        if (is_settled(options, problem, &files)) {
            free(problem->file);
            free(problem->message);
        } else {
            verdict->problems.items[kept++] = *problem;
        }
    }
    verdict->problems.count = kept;
    if (has_unread && options->skips_unbuilt && !verdict->saw_whole_build)
        verdict_add_problem(
            verdict, SEVERITY_ERROR, "unseen_build", NULL,
            "--skip-unbuilt cannot tell which files this build leaves out: %s",
            verdict->build_doubt
                ? verdict->build_doubt
                : "it was not run to its end by 'profctl build' or 'profctl cover'");
    map_free(&files, NULL);
}

static int compare_waivers(const void *left, const void *right) {
    const struct waiver *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    order = order ? order : ORDER(a->first_line, b->first_line);
    order = order ? order : ORDER(a->kind, b->kind);
    return order ? order : ORDER(a->last_line, b->last_line);
}

static bool has_new_setting(const struct verdict *verdict, const char *key, const char *value) {
    char *setting = concat(key, " = ", value, NULL);
    bool found = strings_contain(&verdict->new_settings, setting);
    free(setting);
    return found;
}

void waive(const struct waiving *waiving, struct verdict *verdict) {
    ARRAY_EACH (file, &verdict->files)
        waive_file(waiving, verdict, file);
    settle_problems(waiving, verdict);
    ARRAY_EACH (waiver, &verdict->waivers)
        if (waiver->kind == WAIVER_PATH || waiver->kind == WAIVER_PATTERN)
            waiver->is_new = has_new_setting(
                verdict, waiver->kind == WAIVER_PATH ? "exclude" : "exclude-line", waiver->reason);
    ARRAY_SORT(&verdict->waivers, compare_waivers);
    verdict_sum(verdict);
}

#include "cli/verdict/file_verdict.h"

#include "cli/base/file.h"
#include "cli/verdict/counted_lines.h"
#include "cli/verdict/disabled.h"
#include "cli/verdict/exclusions.h"
#include "cli/verdict/functions.h"

struct file_judge {
    const struct file_evidence *evidence;
    const struct selection *selection;
    struct verdict *verdict;
    struct verdict_file file;
    struct line_classifier classifier;
    ARRAY(struct branch) branches; // sorted
    size_t next_branch, next_outcome;
};

static void report_stale(struct file_judge *judge, const char *what, const char *advice) {
    judge->file.stale = true;
    verdict_add_problem(judge->verdict, SEVERITY_ERROR, "stale", judge->file.name,
                        "%s %s, so its results are stale\n%s", judge->file.name, what, advice);
}

static void check_freshness(struct file_judge *judge) {
    const struct file_evidence *evidence = judge->evidence;
    const struct selected_file *selected = evidence->selected;
    uint64_t hash = file_hash(evidence->path);
    bool units_differ = false;
    ARRAY_EACH (compiled, &evidence->hashes)
        units_differ |= *compiled != hash;

    // A list may name a file that the build has yet to generate; a change is tied to its text.
    bool is_change = judge->selection->origin == SELECTION_CHANGE;
    if (selected && selected->hash != hash && (is_change || !evidence->hashes.count) &&
        selected->hash)
        report_stale(judge, hash ? "has changed since it was selected" : "can no longer be read",
                     "build and run the tests again");
    else if (!hash && evidence->hashes.count && judge->selection->mode == MODE_PROBE)
        // Facts become lines only with the text, and there are no counts to go by.
        report_stale(judge, "can no longer be read", "keep it until the report, or use --mode hit");
    else if (!hash && evidence->hashes.count == 1)
        verdict_add_problem(judge->verdict, SEVERITY_WARNING, "no_source", judge->file.name,
                            "%s can no longer be read, so its lines are shown without their text",
                            judge->file.name);
    else if (units_differ)
        report_stale(judge, "has changed since it was compiled", "build and run the tests again");
}

static int compare_branches(const void *left, const void *right) {
    const struct branch *a = left, *b = right;
    int order = ORDER(a->line, b->line);
    order = order ? order : ORDER(a->group, b->group);
    return order ? order : ORDER(a->index, b->index);
}

static void sort_branches(struct file_judge *judge) {
    if (judge->evidence->reached)
        ARRAY_EACH (entry, &judge->evidence->reached->branches)
            ARRAY_ADD(&judge->branches, *(struct branch *)entry->value);
    ARRAY_SORT(&judge->branches, compare_branches);
}

// The compiler's own branches serve only where facts give none.
static void add_outcomes(struct file_judge *judge, struct verdict_line *line, bool has_facts) {
    const struct covered_file *covered = judge->evidence->covered;
    line->first_outcome = judge->file.outcomes.count;
    for (; judge->next_branch < judge->branches.count; judge->next_branch++) {
        const struct branch *branch = &judge->branches.items[judge->next_branch];
        if (branch->line > line->number)
            break;
        if (branch->line == line->number)
            ARRAY_ADD(&judge->file.outcomes, {OUTCOME_BRANCH, branch->line, branch->group,
                                              branch->index, branch->is_taken});
    }
    for (; covered && judge->next_outcome < covered->outcomes.count; judge->next_outcome++) {
        const struct covered_outcome *outcome = &covered->outcomes.items[judge->next_outcome];
        if (outcome->line > line->number)
            break;
        if (outcome->line == line->number && (outcome->kind != OUTCOME_BRANCH || !has_facts))
            ARRAY_ADD(&judge->file.outcomes, *outcome)->count *=
                line->state == LINE_RAN || !judge->evidence->is_hit;
    }
    line->outcome_count = judge->file.outcomes.count - line->first_outcome;
}

static void judge_reached_line(const struct file_judge *judge, enum reach reach,
                               struct verdict_line *line) {
    const struct file_evidence *evidence = judge->evidence;
    const struct covered_line *counted = evidence_line(evidence, line->number);
    uint64_t count = counted ? counted->count : 0;
    if (reach == REACH_YES || (evidence->has_only_counts && count)) {
        line->state = LINE_RAN;
        line->count = count ? count : 1;
    } else if (reach == REACH_UNKNOWN || evidence->escaped) { // that compile may well have run it
        line->state = LINE_NOT_MEASURED;
    } else {
        line->state = reach == REACH_NO ? LINE_NOT_RUN : LINE_NOT_COMPILED;
    }
}

static void add_line(struct file_judge *judge, uint32_t number, bool is_named) {
    const struct file_evidence *evidence = judge->evidence;
    const struct line_classifier *classifier = &judge->classifier;
    const struct source_line *text = source_line(&classifier->source, number);
    bool is_change = judge->selection->origin == SELECTION_CHANGE;
    bool has_count = evidence_line(evidence, number);
    bool goes_by_counts =
        evidence->has_only_counts || !evidence->is_hit || !classifier->source.text;
    enum reach reach = text->is_renumbered ? REACH_NONE : reach_of_line(evidence->reached, number);
    if (!is_named && !reach &&
        (goes_by_counts
             ? !has_count
             : text->is_renumbered || !classified_line(classifier, number)->is_in_function))
        return;

    struct verdict_line line = {.number = number};
    if (judge->file.stale)
        line.state = has_count || !evidence->covered || judge->selection->mode == MODE_PROBE
                         ? LINE_NOT_MEASURED
                         : LINE_NO_CODE;
    else if (reach)
        judge_reached_line(judge, reach, &line);
    else if (goes_by_counts)
        judge_counted_line(classifier, is_change, &line);
    else
        line.state = classifier_state(classifier, number);
    if (line.state == LINE_NO_CODE && !is_change)
        return;
    if (line_is_code(line.state) && !judge->file.stale &&
        classified_line(classifier, number)->is_excluded)
        line = (struct verdict_line){.number = number, .state = LINE_EXCLUDED};
    if ((line.state == LINE_RAN || line.state == LINE_NOT_RUN) && !text->branches_excluded)
        add_outcomes(judge, &line, reach && !classifier->source.is_fortran);
    ARRAY_ADD(&judge->file.lines, line);
}

// A change selects the lines that it names. A list selects those, and whole functions too.
static void add_lines(struct file_judge *judge) {
    const struct selected_file *selected = judge->evidence->selected;
    const struct covered_file *covered = judge->evidence->covered;
    bool is_change = judge->selection->origin == SELECTION_CHANGE;
    uint32_t count = judge->classifier.source.lines.count, next = 1;
    for (size_t i = 0; selected && i < selected->lines.count; i++) {
        struct line_range range = selected->lines.items[i];
        for (; !is_change && next < range.first && next <= count; next++)
            add_line(judge, next, false);
        for (uint32_t number = range.first;
             number <= range.last && number <= (is_change ? UINT32_MAX - 1 : count);
             next = ++number)
            add_line(judge, number, true);
    }
    for (; !is_change && next <= count; next++)
        add_line(judge, next, false);
    for (size_t i = 0; !is_change && covered && i < covered->lines.count; i++)
        if (covered->lines.items[i].line > count)
            add_line(judge, covered->lines.items[i].line, false);
}

static void explain_misses(struct file_judge *judge) {
    const struct file_evidence *evidence = judge->evidence;
    struct verdict_file *file = &judge->file;
    if (!evidence->emitted_functions.count || !file_has_state(file, LINE_NOT_RUN) ||
        file_has_state(file, LINE_RAN))
        return;
    if (evidence->reach == UNIT_COMPILED)
        file->note = xstrdup("compiled, but never linked into a program that ran");
    else if (evidence->reach == UNIT_LINKED)
        file->note = xstrdup("linked, but never loaded by a test");
}

void judge_file(const struct file_evidence *evidence, const struct selection *selection,
                struct verdict *verdict) {
    if (!evidence->selected && !evidence->covered && !evidence->reached)
        return;
    struct file_judge judge = {.evidence = evidence, .selection = selection, .verdict = verdict};
    struct verdict_file *file = &judge.file;
    file->path = xstrdup(evidence->path);
    file->name = name_in_report(file->path, selection->root);
    check_freshness(&judge);
    classifier_open(&judge.classifier, evidence);
    if (selection->origin == SELECTION_ALL && evidence->reached)
        classifier_add_all_functions(&judge.classifier);
    sort_branches(&judge);
    add_lines(&judge);
    if (!file->stale) {
        classifier_add_problems(&judge.classifier, file, verdict);
        exclusions_add(&judge.classifier, selection, file, verdict);
        mark_disabled_lines(&judge.classifier, file);
    }
    if (evidence->reached && evidence->reached->lacks_branches)
        verdict_add_problem(verdict, SEVERITY_WARNING, "no_columns", file->name,
                            "some branches of %s are left out: the compiler read it preprocessed, "
                            "or through #line",
                            file->name);
    if (evidence->covered)
        functions_add(file, &judge.classifier);
    classifier_close(&judge.classifier);
    ARRAY_FREE(&judge.branches);
    explain_misses(&judge);
    if (file->lines.count)
        ARRAY_ADD(&verdict->files, *file);
    else
        free(file->path);
}

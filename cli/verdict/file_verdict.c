#include "cli/verdict/file_verdict.h"

#include "cli/base/file.h"
#include "cli/verdict/functions.h"
#include "cli/verdict/line_classifier.h"

struct file_judge {
    const struct file_evidence *evidence;
    const struct selection *selection;
    struct verdict *verdict;
    struct verdict_file file;
    struct line_classifier *classifier;
    size_t next_outcome;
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
    else if (!hash && evidence->hashes.count == 1)
        verdict_add_problem(judge->verdict, SEVERITY_WARNING, "no_source", judge->file.name,
                            "%s can no longer be read, so its lines are shown without their text",
                            judge->file.name);
    else if (units_differ)
        report_stale(judge, "has changed since it was compiled", "build and run the tests again");
}

static void add_outcomes(struct file_judge *judge, struct verdict_line *line) {
    const struct covered_file *covered = judge->evidence->covered;
    line->first_outcome = judge->file.outcomes.count;
    for (; covered && judge->next_outcome < covered->outcomes.count; judge->next_outcome++) {
        const struct covered_outcome *outcome = &covered->outcomes.items[judge->next_outcome];
        if (outcome->line > line->number)
            break;
        if (outcome->line == line->number)
            ARRAY_ADD(&judge->file.outcomes, *outcome);
    }
    line->outcome_count = judge->file.outcomes.count - line->first_outcome;
}

static enum line_state state_of(const struct file_judge *judge, uint32_t number,
                                const struct covered_line *measured) {
    if (judge->file.stale)
        return measured || !judge->evidence->covered ? LINE_NOT_MEASURED : LINE_NO_CODE;
    if (classifier_distrusts(judge->classifier, number))
        measured = NULL;
    // Count mode keeps to what the compiler's own tools say.
    bool is_hit = judge->selection->mode == MODE_HIT;
    enum line_state state;
    if (measured && measured->count)
        state = is_hit ? classifier_state_if_reached(judge->classifier, number) : LINE_RAN;
    else if (measured && judge->selection->origin == SELECTION_CHANGE &&
             (classifier_is_blank(judge->classifier, number) ||
              (is_hit && classifier_is_dead_end(judge->classifier, number))))
        state = LINE_NO_CODE;
    else if (measured)
        // The compile that escaped may well have run it.
        state = judge->evidence->escaped ? LINE_NOT_MEASURED : LINE_NOT_RUN;
    else
        state = classifier_state(judge->classifier, number);
    return line_is_code(state) && classifier_excludes(judge->classifier, number) ? LINE_EXCLUDED
                                                                                 : state;
}

// Returns false if no function has its site on the line.
static bool sum_sites(const struct file_evidence *evidence, struct covered_line *sum) {
    bool found = false;
    ARRAY_EACH (site, &evidence->sites) {
        found |= site->line == sum->line;
        sum->count = saturating_sum(sum->count, site->line == sum->line ? site->count : 0);
    }
    return found;
}

static void add_line(struct file_judge *judge, uint32_t number,
                     const struct covered_line *measured) {
    struct covered_line site = {number, 0};
    if (!measured && classifier_is_macro_call(judge->classifier, number) &&
        sum_sites(judge->evidence, &site))
        measured = &site;
    struct verdict_line line = {.number = number, .state = state_of(judge, number, measured)};
    if (line.state == LINE_NO_CODE && judge->selection->origin != SELECTION_CHANGE)
        return;
    if (measured && (line.state == LINE_RAN || line.state == LINE_NOT_RUN)) {
        line.count = measured->count;
        if (!classifier_excludes_branches(judge->classifier, number))
            add_outcomes(judge, &line);
    }
    ARRAY_ADD(&judge->file.lines, line);
}

// Merges the lines that the selection names with those that were measured. A change selects only
// the first kind; a list selects whole functions.
static void add_lines(struct file_judge *judge) {
    static const struct covered_file nothing;
    const struct file_evidence *evidence = judge->evidence;
    const struct covered_file *covered = evidence->covered ? evidence->covered : &nothing;
    const struct covered_line *lines = covered->lines.items;
    bool whole_functions = judge->selection->origin != SELECTION_CHANGE;
    uint32_t limit = whole_functions ? classifier_line_count(judge->classifier) : UINT32_MAX - 1;
    size_t next = 0, count = covered->lines.count;
    for (size_t i = 0; evidence->selected && i < evidence->selected->lines.count; i++) {
        struct line_range range = evidence->selected->lines.items[i];
        for (uint32_t number = range.first; number <= range.last && number <= limit; number++) {
            for (; next < count && lines[next].line < number; next++)
                if (whole_functions)
                    add_line(judge, lines[next].line, &lines[next]);
            add_line(judge, number,
                     next < count && lines[next].line == number ? &lines[next++] : NULL);
        }
    }
    for (; whole_functions && next < count; next++)
        add_line(judge, lines[next].line, &lines[next]);
}

static bool has_state(const struct verdict_file *file, enum line_state state) {
    ARRAY_EACH (line, &file->lines)
        if (line->state == state)
            return true;
    return false;
}

static void explain_misses(struct file_judge *judge) {
    const struct file_evidence *evidence = judge->evidence;
    struct verdict_file *file = &judge->file;
    if (!evidence->emitted_functions.count || !has_state(file, LINE_NOT_RUN) ||
        has_state(file, LINE_RAN))
        return;
    if (evidence->reach == UNIT_COMPILED)
        file->note = xstrdup("compiled, but never linked into a program that ran");
    else if (evidence->reach == UNIT_LINKED)
        file->note = xstrdup("linked, but never loaded by a test");
}

void judge_file(const struct file_evidence *evidence, const struct selection *selection,
                struct verdict *verdict) {
    if (!evidence->selected && !evidence->covered)
        return;
    struct file_judge judge = {.evidence = evidence, .selection = selection, .verdict = verdict};
    struct verdict_file *file = &judge.file;
    file->path = xstrdup(evidence->path);
    file->name = name_in_report(file->path, selection->root);
    check_freshness(&judge);
    judge.classifier = classifier_open(evidence, selection->mode);
    add_lines(&judge);
    if (!file->stale)
        classifier_add_problems(judge.classifier, file, verdict);
    classifier_close(judge.classifier);
    if (evidence->covered)
        functions_add(file, evidence->covered);
    explain_misses(&judge);
    if (file->lines.count)
        ARRAY_ADD(&verdict->files, *file);
    else
        free(file->path);
}

#include "cli/wording/wording.h"

#include <inttypes.h>
#include <stdio.h>

struct percentage percentage_of(struct ratio ratio) {
    unsigned tenths = ratio.total ? ratio.covered * 1000 / ratio.total : 1000;
    struct percentage percentage;
    if (tenths % 10)
        snprintf(percentage.text, sizeof percentage.text, "%u.%u%%", tenths / 10, tenths % 10);
    else
        snprintf(percentage.text, sizeof percentage.text, "%u%%", tenths / 10);
    return percentage;
}

static bool has_branch_gate(const struct verdict *verdict) {
    ARRAY_EACH (gate, &verdict->gates)
        if (equal(gate->subject, "branches"))
            return true;
    return false;
}

struct finding finding_of(const struct verdict *verdict, const struct verdict_file *file,
                          const struct verdict_line *line) {
    struct finding finding = {""};
    struct ratio branches = line_outcomes(file, line, OUTCOME_BRANCH);
    if (file->stale)
        return finding;
    if (line_is_missed(line->state))
        snprintf(finding.text, sizeof finding.text, "%s", line_state_words[line->state]);
    else if (branches.covered < branches.total && has_branch_gate(verdict))
        snprintf(finding.text, sizeof finding.text, "took %" PRIu64 " of %" PRIu64 " branches",
                 branches.covered, branches.total);
    return finding;
}

static void add_lines_summary(struct buffer *out, const struct verdict *verdict) {
    static const char *const adjectives[] = {
        [SELECTION_CHANGE] = "changed ", [SELECTION_LIST] = "selected ", [SELECTION_ALL] = ""};
    const char *adjective = adjectives[verdict->origin];
    struct ratio lines = verdict->totals.lines;
    if (lines.total)
        buffer_printf(out, "%" PRIu64 " of %" PRIu64 " %sline%s ran (%s)", lines.covered,
                      lines.total, adjective, lines.total == 1 ? "" : "s",
                      percentage_of(lines).text);
    else if (verdict_status(verdict) == STATUS_DATA)
        buffer_add_text(out, "nothing was measured");
    else
        buffer_printf(out, "no %sline has code to cover", adjective);

    const char *separator = ": ";
    for (enum line_state state = LINE_NOT_RUN; state < LINE_STATE_COUNT; state++) {
        if (!verdict->totals.states[state])
            continue;
        buffer_printf(out, "%s%" PRIu64 " %s%s", separator, verdict->totals.states[state],
                      state == LINE_NO_CODE ? "with " : "", line_state_words[state]);
        separator = ", ";
    }
}

static void add_ratio(struct buffer *out, struct ratio ratio, const char *what) {
    if (ratio.total)
        buffer_printf(out, "; %" PRIu64 " of %" PRIu64 " %s", ratio.covered, ratio.total, what);
}

char *verdict_summary(const struct verdict *verdict) {
    struct buffer summary = {0};
    if (verdict_status(verdict) == STATUS_DATA)
        buffer_add_text(&summary, "incomplete: ");
    add_lines_summary(&summary, verdict);
    add_ratio(&summary, verdict->totals.branches, "branches");
    add_ratio(&summary, verdict->totals.conditions, "conditions");
    if (verdict->excluded_files)
        buffer_printf(&summary, "; %zu file%s excluded", verdict->excluded_files,
                      verdict->excluded_files == 1 ? "" : "s");
    return buffer_take(&summary);
}

char *gate_summary(const struct verdict *verdict, const struct gate *gate) {
    const char *outcome = "not met";
    if (verdict_status(verdict) == STATUS_DATA)
        outcome = "not met, since data is missing";
    else if (gate->met)
        outcome = verdict->command_status ? "met, but the command failed" : "met";
    else if (gate_is_satisfied(verdict, gate))
        outcome = equal(gate->subject, "missed") ? "not needed, since the gate on lines is met"
                                                 : "not needed, since few enough lines are missed";
    if (equal(gate->subject, "missed"))
        return xasprintf("gate of at most %s missed line%s: %s", gate->threshold,
                         equal(gate->threshold, "1") ? "" : "s", outcome);
    return xasprintf("gate of %s%% of %s: %s", gate->threshold, gate->subject, outcome);
}

enum gate_look gate_look(const struct verdict *verdict, const struct gate *gate) {
    if (verdict_status(verdict) == STATUS_DATA || !gate_is_satisfied(verdict, gate))
        return GATE_FAILS;
    return gate->met && !verdict->command_status ? GATE_PASSES : GATE_IS_IDLE;
}

char *failure_summary(const struct verdict *verdict) {
    if (!verdict->command_status)
        return NULL;
    return xasprintf("the command failed with status %d, so some tests may not have run",
                     verdict->command_status);
}

char *commits_summary(const struct verdict *verdict) {
    if (!verdict->base)
        return NULL;
    if (!verdict->head || equal(verdict->base, verdict->head))
        return xasprintf("compared the work tree with base %.12s", verdict->base);
    return xasprintf("compared base %.12s with head %.12s%s", verdict->base, verdict->head,
                     verdict->has_uncommitted_changes ? " and uncommitted changes" : "");
}

char *deletion_summary(const struct verdict *verdict) {
    uint64_t added = 0, removed = verdict->removed_lines;
    for (enum line_state state = 0; state < LINE_STATE_COUNT; state++)
        added += verdict->totals.states[state];
    if (!removed || added > verdict->totals.states[LINE_NO_CODE] || verdict->excluded_files ||
        verdict->waivers.count || verdict_status(verdict) == STATUS_DATA)
        return NULL;
    if (!added)
        return xasprintf("this change only deletes code: %" PRIu64 " line%s removed", removed,
                         plural(removed));
    // An edited comment is one line removed and one added, and no deletion.
    if (removed <= added)
        return NULL;
    return xasprintf("this change adds no code: %" PRIu64 " lines removed, and %" PRIu64
                     " with no code added",
                     removed, added);
}

char *unchanged_summary(const struct verdict *verdict) {
    uint64_t misses = verdict->unchanged_misses;
    if (!misses)
        return NULL;
    return xasprintf("--skip-unchanged would remove %" PRIu64 " miss%s, in code that was only "
                     "moved or reformatted",
                     misses, misses == 1 ? "" : "es");
}

bool line_follows(const struct verdict *verdict, const struct verdict_line *line) {
    return line[-1].number + 1 == line->number ||
           (verdict->origin == SELECTION_ALL && line->function &&
            line[-1].function == line->function);
}

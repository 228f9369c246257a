#include "cli/formats/wording.h"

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
    const char *outcome = gate->met ? "met" : "not met";
    if (verdict_status(verdict) == STATUS_DATA)
        outcome = "not met, since data is missing";
    return xasprintf("gate of %s%% of %s: %s", gate->threshold, gate->subject, outcome);
}

#include "cli/verdict/disabled.h"

// The launcher asks the preprocessor for a selection by lines (cli/launcher/disabled_lines.h).
static bool is_said_disabled(const struct file_evidence *evidence,
                             const struct source_group *group) {
    return evidence->reader_count &&
           (uintptr_t)map_get(&evidence->disabled, &group->first_line, sizeof group->first_line) ==
               evidence->reader_count;
}

// Marks each group that has a line of which some compiler made code.
static bool *find_groups_with_code(const struct line_classifier *classifier) {
    const struct source *source = &classifier->source;
    bool *has_code = xcalloc(source->groups.count + 1, sizeof *has_code);
    has_code[0] = true;
    for (uint32_t i = 1; i <= source->lines.count; i++)
        if (classifier->evidence->has_only_counts || !classifier->evidence->is_hit
                ? evidence_line(classifier->evidence, i) != NULL
                : reach_of_line(classifier->evidence->reached, i) > REACH_ABSENT)
            for (uint32_t group = source_line(source, i)->group; !has_code[group];
                 group = source->groups.items[group - 1].parent)
                has_code[group] = true;
    return has_code;
}

static bool is_disabled(const struct line_classifier *classifier, const bool *has_code,
                        uint32_t number) {
    const struct source_group *group = &classifier->source.groups.items[number - 1];
    if (classifier->evidence->was_preprocessed)
        return is_said_disabled(classifier->evidence, group) || group->is_if_0;
    return group->is_if_0 ||
           (!has_code[number] && classified_line(classifier, group->first_line - 1)->is_in_emitted);
}

void mark_disabled_lines(const struct line_classifier *classifier, struct verdict_file *file) {
    const struct source *source = &classifier->source;
    bool *has_code = NULL;
    ARRAY_EACH (line, &file->lines)
        for (uint32_t group = source_line(source, line->number)->group;
             group && line->state == LINE_NOT_COMPILED;
             group = source->groups.items[group - 1].parent) {
            has_code = has_code ? has_code : find_groups_with_code(classifier);
            if (is_disabled(classifier, has_code, group))
                line->disabled_by = group;
        }
    free(has_code);
}

#include "cli/verdict/disabled.h"

// The launcher asks the preprocessor for a selection by lines (cli/launcher/disabled_lines.h).
static bool is_said_disabled(const struct file_evidence *evidence,
                             const struct source_group *group) {
    return evidence->reader_count &&
           (uintptr_t)map_get(&evidence->disabled, &group->first_line, sizeof group->first_line) ==
               evidence->reader_count;
}

// Marks each group that has a line which some compiler is known to have read.
static bool *find_read_groups(const struct line_classifier *classifier) {
    const struct source *source = &classifier->source;
    bool *is_read = xcalloc(source->groups.count + 1, sizeof *is_read);
    is_read[0] = true;
    for (uint32_t i = 1; i <= source->lines.count; i++)
        if (classifier->evidence->has_only_counts || !classifier->evidence->is_hit
                ? evidence_line(classifier->evidence, i) != NULL
                : reach_of_line(classifier->evidence->reached, i) != REACH_NONE)
            for (uint32_t group = source_line(source, i)->group; !is_read[group];
                 group = source->groups.items[group - 1].parent)
                is_read[group] = true;
    return is_read;
}

static bool is_disabled(const struct line_classifier *classifier, const bool *is_read,
                        uint32_t number) {
    const struct source_group *group = &classifier->source.groups.items[number - 1];
    if (classifier->evidence->was_preprocessed)
        return is_said_disabled(classifier->evidence, group) || group->is_if_0;
    return group->is_if_0 ||
           (!is_read[number] && classified_line(classifier, group->first_line - 1)->is_in_emitted);
}

void mark_disabled_lines(const struct line_classifier *classifier, struct verdict_file *file) {
    const struct source *source = &classifier->source;
    bool *is_read = NULL;
    ARRAY_EACH (line, &file->lines)
        for (uint32_t group = source_line(source, line->number)->group;
             group && line->state == LINE_NOT_COMPILED;
             group = source->groups.items[group - 1].parent) {
            is_read = is_read ? is_read : find_read_groups(classifier);
            if (is_disabled(classifier, is_read, group))
                line->disabled_by = group;
        }
    free(is_read);
}

#include "cli/wording/conditions.h"

struct untaken_branches untaken_branches_of(struct condition_reader *reader,
                                            const struct verdict_line *line) {
    const struct verdict_file *file = reader->file;
    struct ratio taken = line_outcomes(file, line, OUTCOME_BRANCH);
    if (line->state != LINE_RAN || taken.covered == taken.total ||
        !mode_has_witnesses(reader->verdict->mode))
        return (struct untaken_branches){0};
    ARRAY(struct branch) branches = {0};
    for (uint32_t i = 0; i < line->outcome_count; i++) {
        const struct covered_outcome *outcome = &file->outcomes.items[line->first_outcome + i];
        if (outcome->kind == OUTCOME_BRANCH)
            ARRAY_ADD(&branches,
                      {line->number, outcome->group, outcome->index, outcome->count > 0});
    }
    struct untaken_branches untaken =
        untaken_branches_find(&reader->names, file->path, branches.items, branches.count);
    ARRAY_FREE(&branches);
    return untaken;
}

#include "cli/results/findings.h"

#include "cli/results/mixed_formats.h"

#include <inttypes.h>

enum { PRINTED_PROBLEM_LIMIT = 20 };

char *describe_loss(const char *loss) {
    return xasprintf("counts were lost: %s", loss);
}

char *describe_no_results(const char *dir) {
    return xasprintf("%s holds no results\nrun the tests with 'profctl run' first", dir);
}

void find_unsaved_runs(const struct profile_index *profile_index, const char *folder,
                       struct strings *problems) {
    ARRAY_EACH (module, &profile_index->modules) {
        uint64_t lost = 0;
        ARRAY_EACH (profile, &module->profiles)
            if (!folder || (profile->session && equal(profile->session->folder, folder)))
                lost += profile->runs.lost;
        if (lost)
            strings_adopt(problems,
                          xasprintf("%s lost the counts of %" PRIu64 " run%s\n"
                                    "it could not map its counters, and ended before writing them",
                                    module->paths.items[0], lost, lost == 1 ? "" : "s"));
    }
}

static void add_all(struct strings *to, const struct strings *from) {
    ARRAY_EACH (text, from)
        strings_add(to, *text);
}

void find_problems(const struct profile_index *profile_index, struct build_index *build_index,
                   struct strings *problems) {
    struct strings losses = {0};
    ARRAY_EACH (loss, &profile_index->losses)
        strings_adopt(&losses, describe_loss(*loss));
    strings_sort_unique(&losses);
    add_all(problems, &losses);
    strings_free(&losses);
    find_unsaved_runs(profile_index, NULL, problems);
    ARRAY_EACH (file, &profile_index->bad_files)
        strings_add(problems, file->reason);
    add_all(problems, &profile_index->rejected);
    add_all(problems, &profile_index->refused_shards);
    find_mixed_formats(profile_index, build_index, problems);
}

void find_notes(const struct profile_index *profile_index, struct strings *notes) {
    ARRAY_EACH (module, &profile_index->modules) {
        const char *path = module->paths.items[0];
        if (module->flags & SLOT_SHARED)
            strings_adopt(notes, xasprintf("the counts of %s are approximate: processes that could "
                                           "open no slot of their own shared one",
                                           path));
        if (module->unit_flags & DESCRIPTOR_PGO && module->runs.cut_short &&
            !(module->flags & SLOT_VALUES_LOST))
            strings_adopt(notes,
                          xasprintf("%s was cut short in training, and lost nothing: its edge "
                                    "counts and value profiles are complete up to then",
                                    path));
        if (module->flags & SLOT_VALUES_LOST)
            strings_adopt(notes, xasprintf("%s could not keep all its value profiles; the edge "
                                           "counts are complete",
                                           path));
    }
}

bool fail_with_problems(const struct strings *problems, struct error *error) {
    for (size_t i = 0; i + 1 < problems->count && i < PRINTED_PROBLEM_LIMIT; i++)
        notify("%s", problems->items[i]);
    if (problems->count > PRINTED_PROBLEM_LIMIT + 1)
        return fail(error, STATUS_DATA, "and %zu more problems\n'profctl check' lists them all",
                    problems->count - PRINTED_PROBLEM_LIMIT);
    return !problems->count || fail(error, STATUS_DATA, "%s", problems->items[problems->count - 1]);
}

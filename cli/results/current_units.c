#include "cli/results/current_units.h"

#include "cli/base/file.h"

#include <inttypes.h>

struct candidate {
    struct indexed_unit *unit;
    const struct module *module; // one that it ran in, or NULL
    bool under_selection;        // it ran under the current selection
    bool chosen;
};

struct choice {
    struct build_index *build_index;
    struct results *results;
    struct map candidates;  // by id
    struct map file_hashes; // of sources as they are now
    struct map sources;     // of the chosen units, to one of them: one that ran, if any did
};

static bool ran_under(const struct module *module, uint64_t key) {
    ARRAY_EACH (profile, &module->profiles)
        if (!profile->session || !profile->session->selection_key ||
            profile->session->selection_key == key || !key)
            return true;
    return false;
}

static void list_candidates(struct choice *choice, const struct profile_index *profile_index) {
    ARRAY_EACH (entry, &choice->build_index->units) {
        struct candidate *candidate = xcalloc(1, sizeof *candidate);
        candidate->unit = entry->value;
        *map_place(&choice->candidates, entry->key, entry->key_size) = candidate;
    }
    uint64_t key = selection_key(&choice->build_index->selection);
    ARRAY_EACH (module, &profile_index->modules) {
        bool under_selection = ran_under(module, key);
        ARRAY_EACH (id, &module->units) {
            struct candidate *candidate = map_get(&choice->candidates, id, sizeof *id);
            candidate->module = module;
            candidate->under_selection |= under_selection;
        }
    }
}

static uint64_t hash_now(struct choice *choice, const char *path) {
    uint64_t **hash = (uint64_t **)map_place_text(&choice->file_hashes, path);
    if (!*hash) {
        *hash = xmalloc(sizeof **hash);
        **hash = file_hash(path);
    }
    return **hash;
}

static bool sources_are_unchanged(struct choice *choice, const struct record *unit) {
    for (size_t i = 0; i < unit->file_count; i++)
        if (unit->files[i].hash && hash_now(choice, unit->files[i].path) != unit->files[i].hash)
            return false;
    return true;
}

static void choose(struct choice *choice, struct candidate *candidate) {
    candidate->chosen = true;
    void **known = map_place_text(&choice->sources, candidate->unit->record.source);
    if (!*known || candidate->module)
        *known = candidate;
}

static bool has_counters(const struct record *unit) {
    for (size_t i = 0; i < unit->function_count; i++)
        if (!(unit->functions[i].flags & RECORD_FUNCTION_UNUSED))
            return true;
    return false;
}

static bool is_current(struct choice *choice, const struct candidate *candidate) {
    const struct indexed_unit *unit = candidate->unit;
    if (unit->in_step || unit->in_configure_check)
        return unit->in_step;
    bool belongs = candidate->under_selection;
    if (!candidate->module && choice->build_index->by_hand)
        belongs = unit->ours || (unit->stored && !has_counters(&unit->record));
    return belongs && sources_are_unchanged(choice, &unit->record);
}

static char *describe_missing_record(const struct candidate *candidate) {
    const struct indexed_unit *unit = candidate->unit;
    if (unit->trouble)
        return xasprintf("%s\nbuild again", unit->trouble);
    if (unit->in_step)
        return xasprintf("the record of unit %016" PRIx64 " is missing from the results directory\n"
                         "build again",
                         unit->id);
    return xasprintf("%s left counts that belong to no unit of this build\n"
                     "it was built elsewhere, or has been deleted or stripped of its records",
                     candidate->module->paths.items[0]);
}

// Returns whether its counts are left out with no harm done.
static bool settle_outdated(struct choice *choice, struct candidate *candidate) {
    const char *source = candidate->unit->record.source;
    const struct candidate *successor = map_get_text(&choice->sources, source);
    if (successor && !successor->module) {
        strings_adopt(&choice->results->problems,
                      xasprintf("the counts of %s are stale: it was rebuilt after the tests ran\n"
                                "run them again",
                                source));
        return false;
    }
    // By hand, nothing says whether it was rebuilt. The report will find that the source differs.
    candidate->chosen = !successor && choice->build_index->by_hand && candidate->under_selection &&
                        hash_now(choice, source);
    return !candidate->chosen;
}

static int compare_candidates(const void *a, const void *b) {
    const struct record *left = &((const struct candidate *)a)->unit->record;
    const struct record *right = &((const struct candidate *)b)->unit->record;
    int order = strcmp(left->source, right->source);
    return order ? order : ORDER(left->id, right->id);
}

static void move_chosen(struct choice *choice) {
    ARRAY(struct candidate) chosen = {0};
    ARRAY_EACH (entry, &choice->candidates) {
        const struct candidate *candidate = entry->value;
        if (candidate->chosen)
            ARRAY_ADD(&chosen, *candidate);
    }
    ARRAY_SORT(&chosen, compare_candidates);
    ARRAY_EACH (candidate, &chosen) {
        struct indexed_unit *unit = candidate->unit;
        enum unit_reach reach = unit->linked || !unit->in_step ? UNIT_LINKED : UNIT_COMPILED;
        if (!unit->in_step && !unit->linked && !unit->stored)
            reach = UNIT_COMPILED;
        ARRAY_ADD(&choice->results->reach, candidate->module ? UNIT_LOADED : reach);
        ARRAY_ADD(&choice->results->units, unit->record);
        ARRAY_ADD(&choice->results->storage, (void *)unit->bytes);
        unit->record = (struct record){0};
        unit->bytes = NULL;
    }
    ARRAY_FREE(&chosen);
}

void take_current_units(struct build_index *build_index, const struct profile_index *profile_index,
                        struct results *results) {
    struct choice choice = {.build_index = build_index, .results = results};
    struct strings missing = {0};
    list_candidates(&choice, profile_index);
    ARRAY_EACH (entry, &choice.candidates) {
        struct candidate *candidate = entry->value;
        const struct indexed_unit *unit = candidate->unit;
        if (unit->bytes && is_current(&choice, candidate))
            choose(&choice, candidate);
        else if (!unit->bytes &&
                 (unit->in_step || (candidate->under_selection && !unit->in_configure_check)))
            strings_adopt(&missing, describe_missing_record(candidate));
    }
    size_t left_out = 0;
    ARRAY_EACH (entry, &choice.candidates) {
        struct candidate *candidate = entry->value;
        const struct indexed_unit *unit = candidate->unit;
        if (!candidate->chosen && candidate->module && unit->bytes && !unit->in_configure_check)
            left_out += settle_outdated(&choice, candidate);
    }
    if (left_out)
        strings_adopt(&results->notes, xasprintf("left out the counts of %zu unit%s of an earlier "
                                                 "build",
                                                 left_out, left_out == 1 ? "" : "s"));
    strings_sort_unique(&missing);
    ARRAY_EACH (message, &missing)
        strings_add(&results->problems, *message);
    move_chosen(&choice);
    strings_free(&missing);
    map_free(&choice.candidates, free);
    map_free(&choice.file_hashes, free);
    map_free(&choice.sources, NULL);
}

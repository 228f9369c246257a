#include "cli/results/results.h"

#include "cli/results/current_units.h"
#include "cli/results/findings.h"
#include "cli/results/missing_shards.h"
#include "cli/results/stock.h"
#include "cli/results/sum.h"
#include "cli/results/unstarted.h"
#include "cli/store/failures.h"

#include <inttypes.h>

static bool lacks_records(const struct profile_index *profile_index,
                          const struct build_index *build_index) {
    ARRAY_EACH (module, &profile_index->modules) {
        if (module->kind != PROFILE_SLOT)
            return true;
        ARRAY_EACH (id, &module->units)
            if (!build_index_record(build_index, *id))
                return true;
    }
    return !profile_index->modules.count;
}

static void gather_records(struct build_index *build_index,
                           const struct profile_index *profile_index, bool searched) {
    ARRAY_EACH (module, &profile_index->modules)
        ARRAY_EACH (id, &module->units)
            build_index_unit(build_index, *id);
    build_index_read_records(build_index);
    build_index_harvest(build_index, profile_index);
    if (!searched && build_index->by_hand && lacks_records(profile_index, build_index))
        build_index_search(build_index);
}

// libgcov writes beside the objects, so its files can only be found through the records.
static bool index_profiles(struct build_index *build_index, struct profile_index *profile_index,
                           struct error *error) {
    bool by_hand = build_index->by_hand, stock = build_index->selection.stock_runtime;
    if ((by_hand || stock) && !build_index_list_stored(build_index, error))
        return false;
    build_index_read_records(build_index);
    bool searched = by_hand && build_index->has_selection;
    if (searched)
        build_index_search(build_index);
    struct strings beside_objects = {0};
    if (stock)
        stock_gcda_paths(build_index, &beside_objects);
    bool ok = profile_index_load(build_index->dir, &beside_objects, profile_index, error);
    if (ok)
        gather_records(build_index, profile_index, searched);
    // With no selection to say which runtime was linked, the lack of any slot does.
    if (ok && by_hand && !build_index->has_selection && !profile_index->modules.count) {
        stock_gcda_paths(build_index, &beside_objects);
        profile_index_free(profile_index);
        ok = profile_index_load(build_index->dir, &beside_objects, profile_index, error);
    }
    strings_free(&beside_objects);
    return ok;
}

static void match_stock(struct profile_index *profile_index, const struct build_index *build_index,
                        struct results *results) {
    struct strings unmatched = {0};
    stock_match(profile_index, build_index, &unmatched);
    bool any_matched = false;
    ARRAY_EACH (module, &profile_index->modules)
        any_matched |= module->units.count != 0;
    if (unmatched.count && any_matched)
        strings_adopt(&results->notes, xasprintf("left out %zu stock profile%s of another build, "
                                                 "such as %s",
                                                 unmatched.count, unmatched.count == 1 ? "" : "s",
                                                 unmatched.items[0]));
    else if (unmatched.count)
        strings_adopt(&results->problems,
                      xasprintf("%s is stale, or belongs to no unit of this build\n"
                                "run the tests again",
                                unmatched.items[0]));
    strings_free(&unmatched);
}

// Runs under an earlier selection say nothing of this one, unless they share units with it.
static bool ran_since_selection(const struct profile_index *profile_index,
                                const struct build_index *build_index,
                                const struct results *results) {
    uint64_t key = selection_key(&build_index->selection);
    ARRAY_EACH (session, &profile_index->sessions)
        if (!key || !session->selection_key || session->selection_key == key)
            return true;
    ARRAY_EACH (reach, &results->reach)
        if (*reach == UNIT_LOADED)
            return true;
    return !profile_index->sessions.count;
}

static int failed_status(const struct profile_index *profile_index,
                         const struct build_index *build_index) {
    uint64_t key = selection_key(&build_index->selection);
    ARRAY_EACH (session, &profile_index->sessions)
        if (session->command_status && (!session->selection_key || session->selection_key == key))
            return session->command_status;
    return 0;
}

static void count_runs(const struct profile_index *profile_index, struct results *results) {
    struct runs total = {0};
    ARRAY_EACH (module, &profile_index->modules)
        runs_add(&total, module->runs);
    results->clean_runs = total.clean;
    results->cut_short_runs = total.cut_short;
    if (total.running)
        strings_adopt(&results->notes,
                      xasprintf("%" PRIu64 " run%s still going on, with the counts so far included",
                                total.running, total.running == 1 ? " is" : "s are"));
}

static bool has_named_tests(const struct profile_index *profile_index) {
    ARRAY_EACH (session, &profile_index->sessions)
        if (session->tests.count)
            return true;
    return false;
}

static void note_unlabelled_runs(const struct profile_index *profile_index, struct strings *notes) {
    uint64_t count = 0;
    const char *example = NULL;
    ARRAY_EACH (module, &profile_index->modules)
        ARRAY_EACH (profile, &module->profiles)
            if (!session_label_of(profile->session, profile->path)) {
                count += profile->runs.clean + profile->runs.cut_short + profile->runs.running;
                example = example ? example : module->paths.items[0];
            }
    if (count == 1)
        strings_adopt(notes, xasprintf("1 run of %s is unlabelled: it counts, but belongs to no "
                                       "known test",
                                       example));
    else if (count)
        strings_adopt(notes, xasprintf("%" PRIu64 " runs are unlabelled, such as one of %s: they "
                                       "count, but belong to no known test",
                                       count, example));
}

bool results_load(const char *dir, struct results *results, struct error *error) {
    struct build_index build_index;
    struct profile_index profile_index = {0};
    bool ok = build_index_load(dir, &build_index, error) &&
              index_profiles(&build_index, &profile_index, error);
    if (ok) {
        match_stock(&profile_index, &build_index, results);
        find_problems(&profile_index, &build_index, &results->problems);
        find_missing_shards(&profile_index, &results->problems);
        find_notes(&profile_index, &results->notes);
        count_runs(&profile_index, results);
        if (has_named_tests(&profile_index))
            note_unlabelled_runs(&profile_index, &results->notes);
        sum_all(&profile_index, &build_index, results);
        mark_unstarted_modules(&build_index, &profile_index);
        take_current_units(&build_index, &profile_index, results);
        ARRAY_EACH (reach, &results->reach)
            if (*reach != UNIT_LOADED && results->problems.count)
                *reach = UNIT_IN_DOUBT;
        failures_load(dir, &results->failures);
        results->command_status = failed_status(&profile_index, &build_index);
        results->anything_ran = !profile_index_is_empty(&profile_index) &&
                                ran_since_selection(&profile_index, &build_index, results);
    }
    results->steps = build_index.steps;
    build_index.steps = (struct steps){0};
    profile_index_free(&profile_index);
    build_index_free(&build_index);
    return ok;
}

void results_free(struct results *results) {
    ARRAY_EACH (unit, &results->units)
        record_free(unit);
    ARRAY_EACH (labelled, &results->labels) {
        free(labelled->label);
        tally_free(&labelled->tally);
    }
    ARRAY_EACH (bytes, &results->storage)
        free(*bytes);
    ARRAY_FREE(&results->units);
    ARRAY_FREE(&results->reach);
    ARRAY_FREE(&results->labels);
    ARRAY_FREE(&results->storage);
    steps_free(&results->steps);
    steps_free(&results->failures);
    tally_free(&results->tally);
    strings_free(&results->problems);
    strings_free(&results->notes);
}

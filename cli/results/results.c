#include "cli/results/results.h"

#include "cli/results/current_units.h"
#include "cli/results/findings.h"
#include "cli/results/missing_shards.h"
#include "cli/results/stock.h"
#include "cli/results/sum.h"

#include <inttypes.h>

static bool lacks_records(const struct survey *survey, const struct built *built) {
    ARRAY_EACH (module, &survey->modules) {
        if (module->kind != PROFILE_SLOT)
            return true;
        ARRAY_EACH (id, &module->units)
            if (!built_record(built, *id))
                return true;
    }
    return !survey->modules.count;
}

static void gather_records(struct built *built, const struct survey *survey, bool searched) {
    ARRAY_EACH (module, &survey->modules)
        ARRAY_EACH (id, &module->units)
            built_unit(built, *id);
    built_read_records(built);
    built_harvest(built, survey);
    if (!searched && built->by_hand && lacks_records(survey, built))
        built_search(built);
}

// libgcov writes beside the objects, so its files can only be found through the records.
static bool take_survey(struct built *built, struct survey *survey, struct error *error) {
    bool by_hand = built->by_hand, stock = built->selection.stock_runtime;
    if ((by_hand || stock) && !built_list_stored(built, error))
        return false;
    built_read_records(built);
    bool searched = by_hand && built->has_selection;
    if (searched)
        built_search(built);
    struct strings beside_objects = {0};
    if (stock)
        stock_gcda_paths(built, &beside_objects);
    bool ok = survey_take(built->dir, &beside_objects, survey, error);
    if (ok)
        gather_records(built, survey, searched);
    // With no selection to say which runtime was linked, the lack of any slot does.
    if (ok && by_hand && !built->has_selection && !survey->modules.count) {
        stock_gcda_paths(built, &beside_objects);
        survey_free(survey);
        ok = survey_take(built->dir, &beside_objects, survey, error);
    }
    strings_free(&beside_objects);
    return ok;
}

static void match_stock(struct survey *survey, const struct built *built, struct results *results) {
    struct strings unmatched = {0};
    stock_match(survey, built, &unmatched);
    bool any_matched = false;
    ARRAY_EACH (module, &survey->modules)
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
static bool ran_since_selection(const struct survey *survey, const struct built *built,
                                const struct results *results) {
    uint64_t key = selection_key(&built->selection);
    ARRAY_EACH (session, &survey->sessions)
        if (!key || !session->selection_key || session->selection_key == key)
            return true;
    ARRAY_EACH (reach, &results->reach)
        if (*reach == UNIT_LOADED)
            return true;
    return !survey->sessions.count;
}

static void count_runs(const struct survey *survey, struct results *results) {
    struct runs total = {0};
    ARRAY_EACH (module, &survey->modules)
        runs_add(&total, module->runs);
    results->clean_runs = total.clean;
    results->cut_short_runs = total.cut_short;
    if (total.running)
        strings_adopt(&results->notes,
                      xasprintf("%" PRIu64 " run%s still going on, with the counts so far included",
                                total.running, total.running == 1 ? " is" : "s are"));
}

bool results_load(const char *dir, struct results *results, struct error *error) {
    struct built built;
    struct survey survey = {0};
    bool ok = built_load(dir, &built, error) && take_survey(&built, &survey, error);
    if (ok) {
        find_problems(&survey, &results->problems);
        find_missing_shards(&survey, &results->problems);
        find_notes(&survey, &results->notes);
        count_runs(&survey, results);
        match_stock(&survey, &built, results);
        sum_all(&survey, &built, results);
        take_current_units(&built, &survey, results);
        results->anything_ran =
            !survey_is_empty(&survey) && ran_since_selection(&survey, &built, results);
    }
    results->steps = built.steps;
    built.steps = (struct steps){0};
    survey_free(&survey);
    built_free(&built);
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
    tally_free(&results->tally);
    strings_free(&results->problems);
    strings_free(&results->notes);
}

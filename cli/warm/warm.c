#include "cli/warm/warm.h"

#include "cli/base/file.h"
#include "cli/selection/scope.h"
#include "cli/store/backdate.h"
#include "cli/store/paths.h"
#include "cli/store/pgo.h"
#include "cli/warm/watch_table.h"
#include "format/hash.h"
#include "intercept/watch.h"

#include <unistd.h>

struct review {
    const struct selection *selection;
    const char *dir;
    uint64_t mode_key;
    struct steps dropped;
    struct map renewed;       // see watch_table_write
    struct map dropped_units; // that no kept compile has
    struct map kept_backdates;
};

static bool is_still_selected(const struct review *review, const struct step *step) {
    for (size_t i = 0; i + 1 < step->reads.count; i += 2)
        if (review->selection->origin == SELECTION_ALL ||
            list_may_select_file(review->selection->list, step->reads.items[i],
                                 step->reads.items[i + 1]))
            return true;
    return false;
}

static bool has_dropped_unit(const struct review *review, const struct step *step) {
    ARRAY_EACH (id, &step->units)
        if (map_get(&review->dropped_units, id, sizeof *id))
            return true;
    return false;
}

static bool is_archive(const struct step *step) {
    return step->backdate && !step->selection_key;
}

static bool makes_objects(const struct step *step) {
    return step->compiles && !step->links;
}

static bool still_holds(const struct review *review, const struct step *step, const char *place) {
    if (step->is_configure_check || step->outcome == STEP_UNMEASURED)
        return false;
    if (is_archive(step))
        return !has_dropped_unit(review, step);
    if (step->outcome == STEP_PLAIN && !step->files.count)
        return step->links && (!step->backdate ||
                               step->selection_key ==
                                   step_selection_key(review->selection, review->mode_key, step));
    ARRAY_EACH (path, &step->files)
        if (is_newer_than_output(*path, review->dir, step, place))
            return false;
    if (step->links && has_dropped_unit(review, step))
        return false;
    return step->selection_key == step_selection_key(review->selection, review->mode_key, step);
}

// Sees to it that the output is made again, if it is instrumented or has to be looked at anew.
static void invalidate(struct review *review, const struct step *step, const char *place,
                       bool is_ours) {
    bool is_plain = step->outcome == STEP_PLAIN || step->outcome == STEP_UNMEASURED;
    bool is_needed = !step->is_configure_check && is_still_selected(review, step);
    if (is_ours && !step->backdate && (is_needed || !is_plain))
        output_age(place);
    // Someone else has replaced the output, or else make knows it by another name, as with libtool.
    if (is_needed &&
        (!is_ours || (!step->backdate && step->outcome != STEP_PLAIN) || strstr(place, "/.libs/")))
        ARRAY_EACH (path, &step->files)
            *map_place_text(&review->renewed, *path) = review;
    if (step->links && !step->is_configure_check && !is_ours)
        *map_place_text(&review->renewed, "") = review;
}

// The build may have moved a plain object, which has no backdate to follow. That its unit selects
// nothing stays true while the unit's files and its part of the selection stay the same.
static bool holds_without_output(const struct review *review, const struct step *step) {
    if (step->outcome != STEP_PLAIN || step->links || !step->files.count)
        return false;
    char *entry = step_path(review->dir, step->output);
    bool holds = still_holds(review, step, entry);
    for (size_t i = 1; holds && i < step->reads.count; i += 2)
        holds = !is_newer_than_output(step->reads.items[i], review->dir, step, entry);
    free(entry);
    return holds;
}

static void review_step(struct review *review, struct step *step) {
    char *place = output_place(review->dir, step);
    uint64_t state = output_state(place);
    bool is_ours = state == step->output_state;
    bool is_kept =
        is_ours ? still_holds(review, step, place) : !state && holds_without_output(review, step);
    if (is_kept && step->backdate)
        *map_place_text(&review->kept_backdates, step->backdate) = review;
    for (size_t i = 0; step->compiles && !is_kept && i < step->units.count; i++)
        *map_place(&review->dropped_units, &step->units.items[i], sizeof(uint64_t)) = review;
    if (!is_kept) {
        invalidate(review, step, place, is_ours);
        ARRAY_ADD(&review->dropped, *step);
        *step = (struct step){0};
    }
    free(place);
}

static bool drop_backdates(const struct review *review, struct error *error) {
    char *folder = store_path(review->dir, STORE_BACKDATES);
    struct strings names = {0};
    bool listed = directory_make(folder, error) && directory_list(folder, &names, error);
    ARRAY_EACH (name, &names) {
        char *path = path_join(folder, *name);
        if (!map_get_text(&review->kept_backdates, *name))
            unlink(path);
        free(path);
    }
    strings_free(&names);
    free(folder);
    return listed;
}

// With a damaged log nothing is known of earlier builds, so none of their work is trusted.
static bool load_or_forget(const char *dir, struct steps *steps, struct error *error) {
    if (steps_load(dir, steps, error))
        return true;
    error_clear(error);
    steps_free(steps);
    char *log = store_path(dir, STORE_STEPS), *warm = store_path(dir, STORE_WARM);
    bool removed = tree_remove(warm, error) && tree_remove(log, error);
    free(warm);
    free(log);
    return removed;
}

static bool review_steps(const struct selection *selection, const char *dir, bool intercepts,
                         struct error *error) {
    struct review review = {
        .selection = selection, .dir = dir, .mode_key = pgo_profile_key(selection, dir)};
    struct steps steps = {0};
    bool done = load_or_forget(dir, &steps, error);
    ARRAY_EACH (step, &steps)
        if (makes_objects(step))
            review_step(&review, step);
    ARRAY_EACH (step, &steps)
        if (step->output && !makes_objects(step))
            review_step(&review, step);
    done =
        done && drop_backdates(&review, error) &&
        (!intercepts || watch_table_write(selection, dir, review.mode_key, &review.renewed, error));
    // Last, so that after a kill the next review comes to the same conclusions.
    for (size_t i = 0; done && i < review.dropped.count; i++)
        step_remove(dir, review.dropped.items[i].output);
    map_free(&review.kept_backdates, NULL);
    map_free(&review.dropped_units, NULL);
    map_free(&review.renewed, NULL);
    steps_free(&review.dropped);
    steps_free(&steps);
    return done;
}

bool warm_prepare(const struct selection *selection, const char *dir, struct error *error) {
    return review_steps(selection, dir, true, error);
}

bool warm_renew(const struct selection *selection, const char *dir, const struct map *files,
                struct error *error) {
    return watch_table_write(selection, dir, pgo_profile_key(selection, dir), files, error);
}

bool warm_abandon(const struct selection *selection, const char *dir, struct error *error) {
    char *table = store_path(dir, STORE_WATCH_TABLE), *since = store_path(dir, STORE_SINCE);
    bool done = tree_remove(table, error) && tree_remove(since, error) &&
                review_steps(selection, dir, false, error);
    free(since);
    free(table);
    return done;
}

bool warm_is_prepared(const char *dir) {
    char *table = store_path(dir, STORE_WATCH_TABLE);
    bool exists = access(table, R_OK) == 0;
    free(table);
    return exists;
}

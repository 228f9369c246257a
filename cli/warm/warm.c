#include "cli/warm/warm.h"

#include "cli/base/file.h"
#include "cli/selection/scope.h"
#include "cli/store/backdate.h"
#include "cli/store/paths.h"
#include "cli/store/pgo.h"
#include "cli/warm/targets.h"

struct review {
    const struct selection *selection;
    const char *dir;
    uint64_t mode_key;
    bool intercepts;
    struct steps dropped;
    struct map dropped_units; // that no kept compile has
    struct map kept_backdates;
};

static bool is_still_selected(const struct review *review, const struct step *step) {
    if (review->selection->mode == MODE_FILTER)
        return step->compiles;
    for (size_t i = 0; i + 1 < step->reads.count; i += 2)
        if (selection_may_select(review->selection, step->reads.items[i], step->reads.items[i + 1]))
            return true;
    return false;
}

static bool has_dropped_unit(const struct review *review, const struct step *step) {
    ARRAY_EACH (id, &step->units)
        if (map_get(&review->dropped_units, id, sizeof *id))
            return true;
    return false;
}

static bool makes_objects(const struct step *step) {
    return step->compiles && !step->links;
}

static bool still_holds(const struct review *review, const struct step *step, const char *place) {
    if (step->is_configure_check || step->outcome == STEP_UNMEASURED)
        return false;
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

// An output that was optimized, or instrumented by hand, has no backdate yet to get it made again.
// Without the interposer, nothing else would do so for a plain one that is selected now.
static void invalidate(const struct review *review, const struct step *step, const char *place) {
    bool is_plain = step->outcome == STEP_PLAIN || step->outcome == STEP_UNMEASURED;
    if (!step->backdate && !step->is_configure_check &&
        (!is_plain || (!review->intercepts && is_still_selected(review, step))))
        free(backdate_create(review->dir, place, &step->sources, NULL));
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
        if (is_ours)
            invalidate(review, step, place);
        ARRAY_ADD(&review->dropped, *step);
        *step = (struct step){0};
    }
    free(place);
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
    struct review review = {.selection = selection,
                            .dir = dir,
                            .mode_key = pgo_profile_key(selection, dir),
                            .intercepts = intercepts};
    struct steps steps = {0};
    char *backdates = store_path(dir, STORE_BACKDATES);
    bool done = load_or_forget(dir, &steps, error) && directory_make(backdates, error);
    ARRAY_EACH (step, &steps)
        if (makes_objects(step))
            review_step(&review, step);
    ARRAY_EACH (step, &steps)
        if (step->output && !makes_objects(step))
            review_step(&review, step);
    targets_review(dir, &steps, &review.dropped);
    done = done && backdates_tidy(dir, &review.kept_backdates, error);
    // Last, so that after a kill the next review comes to the same conclusions.
    for (size_t i = 0; done && i < review.dropped.count; i++)
        step_remove(dir, review.dropped.items[i].output);
    map_free(&review.kept_backdates, NULL);
    map_free(&review.dropped_units, NULL);
    steps_free(&review.dropped);
    steps_free(&steps);
    free(backdates);
    return done;
}

bool warm_prepare(const struct selection *selection, const char *dir, struct error *error) {
    char *start = store_path(dir, STORE_BUILD_START);
    bool done =
        review_steps(selection, dir, true, error) && file_replace(start, (struct span){0}, error);
    free(start);
    return done;
}

bool warm_abandon(const struct selection *selection, const char *dir, struct error *error) {
    char *start = store_path(dir, STORE_BUILD_START);
    bool done = tree_remove(start, error) && review_steps(selection, dir, false, error);
    free(start);
    return done;
}

bool warm_is_prepared(const char *dir) {
    return store_has(dir, STORE_BUILD_START);
}

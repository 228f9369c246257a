#include "cli/warm/reconcile.h"

#include "cli/base/map.h"
#include "cli/elf/units.h"
#include "cli/store/backdate.h"
#include "cli/store/saved_selection.h"
#include "cli/warm/other_trees.h"
#include "select/path.h"

#include <unistd.h>

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

// A configure script removes both what it wrote and what it compiled. So may a test, but that one
// reads selected code of the project, which stays.
static bool looks_like_configure_check(const struct step *step, const struct selection *selection,
                                       const struct map *configure_check_outputs) {
    if (exists(step->output))
        return false;
    ARRAY_EACH (file, &step->files)
        if ((selection->is_by_lines || path_below(*file, selection->root)) && exists(*file))
            return false;
    ARRAY_EACH (source, &step->sources)
        if (exists(*source))
            return false;
    return step->lone_input ? map_get_text(configure_check_outputs, step->lone_input) != NULL
                            : step->sources.count > 0;
}

enum fate { FATE_UNCHANGED, FATE_EDITED, FATE_REPLACED };

// Tests may do as they like with programs, so only an object counts as replaced.
static enum fate fate_of(const struct step *step) {
    uint64_t state = step->outcome == STEP_INSTRUMENTED ? output_state(step->output) : 0;
    if (!state || state == step->output_state)
        return FATE_UNCHANGED;
    struct elf_summary summary = {0};
    enum fate fate = FATE_UNCHANGED;
    if (elf_summarize(step->output, &summary, NULL)) {
        if (summary.recorded_units.count || summary.has_counters)
            fate = step->backdate ? FATE_EDITED : FATE_UNCHANGED;
        else if (summary.type == ET_REL && step->compiles)
            fate = FATE_REPLACED;
    }
    elf_summary_free(&summary);
    return fate;
}

// strip and objcopy give a file a new time, and then the interposer gives it a new backdate.
static bool backdate_again(const char *dir, struct step *step, struct error *error) {
    free(step->backdate);
    step->backdate = backdate_create(dir, step->output, &step->sources, error);
    step->output_state = output_state(step->output);
    return step->backdate != NULL;
}

static bool revise(const char *dir, const struct selection *selection, struct step *step,
                   struct map *configure_check_outputs, struct error *error) {
    enum fate fate = fate_of(step);
    if (!step->is_configure_check &&
        looks_like_configure_check(step, selection, configure_check_outputs)) {
        step->is_configure_check = true;
        *map_place_text(configure_check_outputs, step->output) = step;
    } else if (fate == FATE_REPLACED) {
        step->outcome = STEP_UNMEASURED;
        step->reason =
            xstrdup("a compiler that profctl did not see replaced the instrumented object\n"
                    "put 'profctl cc' in front of that compiler; see 'profctl help build'");
    } else if (fate == FATE_UNCHANGED) {
        return true;
    } else if (!backdate_again(dir, step, error)) {
        return false;
    }
    return step_save(dir, step, error);
}

static void describe_causes(const struct steps *steps, struct buffer *message) {
    struct map told = {0};
    ARRAY_EACH (step, steps) {
        if (!step->reason || step->is_configure_check || map_get_text(&told, step->reason))
            continue;
        *map_place_text(&told, step->reason) = step;
        size_t count = 0;
        ARRAY_EACH (other, steps)
            count +=
                other->reason && !other->is_configure_check && equal(other->reason, step->reason);
        buffer_printf(message, "%s%s", message->size ? "\n" : "",
                      step->sources.count ? step->sources.items[0] : step->output);
        if (count > 1)
            buffer_printf(message, " and %zu more", count - 1);
        buffer_printf(message, " cannot be measured: %s", step->reason);
    }
    map_free(&told, NULL);
}

static void tell_of_filtering(const struct steps *steps, bool has_failed) {
    bool has_compile = false, has_filtered = false;
    ARRAY_EACH (step, steps) {
        has_compile |= step->compiles && !step->is_configure_check;
        has_filtered |= step->outcome == STEP_FILTERED && !step->is_configure_check;
    }
    if (has_filtered)
        notify("the tree's instrumentation is filtered until its next plain build");
    else if (has_failed)
        notify("nothing was filtered: the build failed before it had made an instrumented file");
    else if (has_compile)
        notify(
            "nothing was filtered: no compile asked for a sanitizer, fuzzer coverage or tracing");
    else
        notify("nothing was filtered: profctl saw no compile");
}

bool steps_reconcile(const char *dir, bool stands_alone, bool has_failed, struct error *error) {
    struct steps steps = {0};
    struct map configure_check_outputs = {0};
    struct selection selection;
    bool done = selection_load_briefly(dir, &selection, error) && steps_load(dir, &steps, error);
    for (int links = 0; links < 2; links++)
        ARRAY_EACH (step, &steps)
            if (step->links == links)
                done = done && revise(dir, &selection, step, &configure_check_outputs, error);
    if (done && stands_alone)
        other_trees_forget(dir, &steps);
    struct buffer message = {0};
    describe_causes(&steps, &message);
    if (done && message.size)
        done = fail(error, STATUS_DATA, "%s", message.data);
    if (done && selection.mode == MODE_FILTER)
        tell_of_filtering(&steps, has_failed);
    buffer_free(&message);
    map_free(&configure_check_outputs, NULL);
    steps_free(&steps);
    selection_free(&selection);
    return done;
}

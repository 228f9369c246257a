#include "cli/store/step.h"

#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/base/parallel.h"
#include "cli/selection/scope.h"
#include "cli/store/paths.h"
#include "format/hash.h"

#include <inttypes.h>
#include <unistd.h>

static const char step_format[] = "profctl-step";
enum { STEP_VERSION = 1 };
static const char *const outcome_names[] = {"plain",      "instrumented", "optimized",
                                            "unmeasured", "filtered",     NULL};

char *step_path(const char *dir, const char *output) {
    return store_path_in(dir, STORE_STEPS, "%016" PRIx64 ".json", hash_text(0, output));
}

bool step_save(const char *dir, const struct step *step, struct error *error) {
    json_object *document = json_new_document(step_format, STEP_VERSION);
    json_set_text(document, "output", step->output);
    json_set_text(document, "toolchain", step->toolchain ? step->toolchain : "");
    json_set_text(document, "outcome", outcome_names[step->outcome]);
    json_set_text(document, "reason", step->reason);
    json_set_text(document, "build_id", step->build_id);
    json_set_bool(document, "compiles", step->compiles);
    json_set_bool(document, "links", step->links);
    json_set_bool(document, "probe", step->is_configure_check);
    json_set_bool(document, "may_skip_hook", step->may_skip_hook);
    json_set_strings(document, "sources", &step->sources);
    json_set_strings(document, "files", &step->files);
    if (step->disabled.count)
        json_set_strings(document, "disabled", &step->disabled);
    json_set_text(document, "lone_input", step->lone_input);
    json_object *units = json_add_array(document, "units");
    ARRAY_EACH (id, &step->units)
        json_set_id(json_append_object(units), "id", *id);
    json_set_strings(document, "reads", &step->reads);
    json_set_id(document, "selection_key", step->selection_key);
    json_set_id(document, "output_state", step->output_state);
    json_set_text(document, "stamp", step->backdate);
    char *path = step_path(dir, step->output);
    bool saved = json_write_file(path, document, error);
    free(path);
    json_object_put(document);
    return saved;
}

static bool step_from_json(json_object *document, struct step *step) {
    char *outcome = json_get_text(document, "outcome");
    int outcome_index = outcome ? name_index(outcome_names, outcome) : -1;
    free(outcome);
    *step = (struct step){
        .output = json_get_text(document, "output"),
        .toolchain = json_get_text(document, "toolchain"),
        .reason = json_get_text(document, "reason"),
        .build_id = json_get_text(document, "build_id"),
        .outcome = outcome_index < 0 ? STEP_PLAIN : (enum step_outcome)outcome_index,
        .compiles = json_get_bool(document, "compiles"),
        .links = json_get_bool(document, "links"),
        .is_configure_check = json_get_bool(document, "probe"),
        .may_skip_hook = json_get_bool(document, "may_skip_hook"),
        .selection_key = json_get_id(document, "selection_key"),
        .output_state = json_get_id(document, "output_state"),
        .lone_input = json_get_text(document, "lone_input"),
        .backdate = json_get_text(document, "stamp"),
    };
    json_get_strings(document, "sources", &step->sources);
    json_get_strings(document, "files", &step->files);
    json_get_strings(document, "disabled", &step->disabled);
    json_get_strings(document, "reads", &step->reads);
    size_t count = 0;
    json_object *units = json_get_array(document, "units", &count);
    for (size_t i = 0; i < count; i++)
        ARRAY_ADD(&step->units, json_get_id(json_object_array_get_idx(units, i), "id"));
    return outcome_index >= 0 && step->output && step->toolchain &&
           (step->reason || step->outcome != STEP_UNMEASURED);
}

struct loading {
    char *path;
    struct step step;
    struct error error;
};

static void load_step(size_t index, size_t worker, void *context) {
    (void)worker;
    struct loading *loading = (struct loading *)context + index;
    json_object *document =
        json_read_document(loading->path, step_format, STEP_VERSION, &loading->error);
    if (document && !step_from_json(document, &loading->step))
        error_set(&loading->error, STATUS_DATA, "%s is not a complete step", loading->path);
    json_object_put(document);
}

bool step_load(const char *dir, const char *output, struct step *step) {
    struct loading loading = {.path = step_path(dir, output)};
    if (file_is_regular(loading.path))
        load_step(0, 0, &loading);
    if (loading.error.message)
        step_free(&loading.step);
    *step = loading.step;
    error_clear(&loading.error);
    free(loading.path);
    return step->output != NULL;
}

static int compare_steps(const void *a, const void *b) {
    return strcmp(((const struct step *)a)->output, ((const struct step *)b)->output);
}

bool steps_load(const char *dir, struct steps *steps, struct error *error) {
    char *folder = store_path(dir, STORE_STEPS);
    struct strings names = {0};
    ARRAY(struct loading) loadings = {0};
    bool loaded = directory_list(folder, &names, error);
    ARRAY_EACH (name, &names)
        if (ends_with(*name, ".json"))
            ARRAY_ADD(&loadings, {.path = path_join(folder, *name)});
    parallel_for(loadings.count, load_step, loadings.items, NULL);
    ARRAY_EACH (loading, &loadings) {
        if (!loading->error.message) {
            ARRAY_ADD(steps, loading->step);
        } else {
            loaded = fail(error, STATUS_DATA, "%s\nbuild again", loading->error.message);
            step_free(&loading->step);
        }
        error_clear(&loading->error);
        free(loading->path);
    }
    ARRAY_SORT(steps, compare_steps);
    ARRAY_FREE(&loadings);
    strings_free(&names);
    free(folder);
    return loaded;
}

void step_remove(const char *dir, const char *output) {
    char *path = step_path(dir, output);
    unlink(path);
    free(path);
}

void step_free(struct step *step) {
    free(step->output);
    free(step->toolchain);
    free(step->reason);
    free(step->build_id);
    free(step->backdate);
    strings_free(&step->reads);
    strings_free(&step->sources);
    strings_free(&step->files);
    strings_free(&step->disabled);
    free(step->lone_input);
    ARRAY_FREE(&step->units);
    *step = (struct step){0};
}

void steps_free(struct steps *steps) {
    ARRAY_EACH (step, steps)
        step_free(step);
    ARRAY_FREE(steps);
}

uint64_t step_selection_key(const struct selection *selection, uint64_t mode_key,
                            const struct step *step) {
    return hash_word(
        step->files.count ? scope_key(selection, &step->reads) : options_key(selection), mode_key);
}

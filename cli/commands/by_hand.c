#include "cli/commands/by_hand.h"

#include "cli/commands/options.h"
#include "cli/store/results_dir.h"
#include "cli/store/saved_selection.h"
#include "cli/warm/warm.h"

static bool are_same(const struct selection *a, const struct selection *b) {
    bool same = a->origin == b->origin && options_key(a) == options_key(b) &&
                equal(a->list_text, b->list_text) && a->files.count == b->files.count;
    for (size_t i = 0; same && i < a->files.count; i++)
        same = a->files.items[i].hash == b->files.items[i].hash;
    return same;
}

// They change with every file that a build leaves, and outdate no step that has not read them.
static bool have_same_others(const struct selection *a, const struct selection *b) {
    bool same = a->others.count == b->others.count;
    for (size_t i = 0; same && i < a->others.count; i++)
        same = a->others.items[i].omission == b->others.items[i].omission &&
               a->others.items[i].hash == b->others.items[i].hash &&
               equal(a->others.items[i].path, b->others.items[i].path);
    return same;
}

bool by_hand_save(const struct selection *selection, const char *dir, struct error *error) {
    struct selection saved = {0};
    bool had_one = selection_is_saved(dir);
    bool is_saved = had_one && selection_load(dir, &saved, NULL) && are_same(selection, &saved);
    bool is_current = is_saved && have_same_others(selection, &saved);
    selection_free(&saved);
    return is_current || (results_dir_create(dir, error) &&
                          (!had_one || is_saved || warm_abandon(selection, dir, error)) &&
                          selection_save(selection, dir, error));
}

bool by_hand_selection(const struct arguments *arguments, const char *dir,
                       struct selection *selection, bool *is_new, struct error *error) {
    *is_new = true;
    if (selection_is_given(arguments) || !selection_is_saved(dir))
        return selection_from_arguments(arguments, MODE_COUNT, selection, error);
    *is_new = false;
    for (const struct option_spec *option = instrumentation_options; option->name; option++)
        *is_new |= option_value(arguments, option->name) != NULL;
    return (*is_new ? selection_load : selection_load_briefly)(dir, selection, error) &&
           selection_take_options(selection, arguments, error);
}

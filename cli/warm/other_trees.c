#include "cli/warm/other_trees.h"

#include "cli/base/file.h"
#include "cli/base/map.h"
#include "cli/store/backdate.h"
#include "cli/warm/targets.h"

// libtool makes one object beside the one in .libs, and make knows only one of them.
static char *folder_of(const struct step *step) {
    char *folder = path_parent(step->output);
    if (ends_with(folder, "/.libs"))
        *strrchr(folder, '/') = 0;
    return folder;
}

// `current` has the folders and the selected files of this build's compiles.
static bool is_superseded(const struct step *step, const struct map *current) {
    char *folder = folder_of(step);
    bool superseded = !map_get_text(current, folder);
    ARRAY_EACH (path, &step->files)
        superseded &= map_get_text(current, *path) != NULL;
    free(folder);
    return superseded;
}

static bool has_any_unit(const struct step *step, const struct map *units) {
    ARRAY_EACH (id, &step->units)
        if (map_get(units, id, sizeof *id))
            return true;
    return false;
}

void other_trees_forget(const char *dir, const struct steps *steps) {
    struct map current = {0}, forgotten_units = {0};
    ARRAY(const struct step *) unseen = {0};
    struct steps forgotten = {0}; // copies that own nothing
    ARRAY_EACH (step, steps) {
        if (step->backdate && !backdate_was_seen(dir, step->backdate)) {
            ARRAY_ADD(&unseen, step);
        } else if (step->backdate && step->compiles && !step->is_configure_check) {
            char *folder = folder_of(step);
            *map_place_text(&current, folder) = &current;
            free(folder);
            ARRAY_EACH (path, &step->files)
                *map_place_text(&current, *path) = &current;
        }
    }
    ARRAY_EACH (step, &unseen) {
        if (!(*step)->compiles || !is_superseded(*step, &current))
            continue;
        ARRAY_EACH (id, &(*step)->units)
            *map_place(&forgotten_units, id, sizeof *id) = &current;
        ARRAY_ADD(&forgotten, **step);
    }
    ARRAY_EACH (step, &unseen)
        if (!(*step)->compiles && has_any_unit(*step, &forgotten_units))
            ARRAY_ADD(&forgotten, **step);
    // A backdated output with no step is made again when its own tree is next built.
    if (forgotten.count)
        targets_review(dir, steps, &forgotten);
    ARRAY_EACH (step, &forgotten)
        step_remove(dir, step->output);
    ARRAY_FREE(&forgotten);
    ARRAY_FREE(&unseen);
    map_free(&forgotten_units, NULL);
    map_free(&current, NULL);
}

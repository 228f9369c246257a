// Starting afresh. run.h declares it.
#include "cli/base/file.h"
#include "cli/results/build_index.h"
#include "cli/runner/runner.h"
#include "cli/store/paths.h"
#include "cli/store/rejected.h"
#include "cli/store/results_dir.h"

#include <unistd.h>

static bool remove_below(const char *dir, const char *name, struct error *error) {
    char *path = path_join(dir, name);
    // A program that is still running may add a slot while its folder is being emptied.
    bool ok = false;
    for (int attempt = 0; !ok && attempt < 3; attempt++)
        ok = tree_remove(path, error);
    if (ok)
        error_clear(error);
    free(path);
    return ok;
}

static bool remove_counts(const char *dir, struct error *error) {
    static const enum store_entry folders[] = {STORE_LIVE, STORE_IMPORTED, STORE_COLLECTED,
                                               STORE_REJECTED};
    bool ok = true;
    for (size_t i = 0; ok && i < LENGTH(folders); i++)
        ok = remove_below(dir, store_name(folders[i]), error);
    return ok;
}

// libgcov would add to the .gcda files beside the objects, and gcov would show them.
static bool forget_units(const char *dir, struct error *error) {
    struct build_index build_index = {.dir = dir};
    bool knows_build = build_index_load(dir, &build_index, NULL);
    bool ok = build_index_list_stored(&build_index, error);
    build_index_read_records(&build_index);
    ARRAY_EACH (entry, &build_index.units) {
        const struct indexed_unit *unit = entry->value;
        if (unit->bytes && ends_with(unit->record.gcda_path, ".gcda"))
            unlink(unit->record.gcda_path);
        char *path = record_path(dir, unit->id);
        if (knows_build && !unit->in_step && !unit->in_configure_check)
            unlink(path);
        free(path);
    }
    build_index_free(&build_index);
    return ok;
}

static bool remove_loose_profiles(const char *dir, struct error *error) {
    struct strings names = {0};
    bool ok = directory_list(dir, &names, error);
    ARRAY_EACH (name, &names)
        ok = ok && (!has_profile_suffix(*name) || remove_below(dir, *name, error));
    strings_free(&names);
    return ok;
}

bool results_new_generation(const char *dir, struct error *error) {
    if (!results_dir_create(dir, error))
        return false;
    int lock = results_lock(dir);
    // Removing comes first, since it may be what makes room on a full disk.
    bool ok = remove_counts(dir, error) && remove_loose_profiles(dir, error) &&
              forget_units(dir, error) && ledger_clear(dir, error) &&
              generation_write(dir, generation_new(), error);
    if (lock >= 0)
        close(lock);
    return ok;
}

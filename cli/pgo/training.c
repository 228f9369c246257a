#include "cli/pgo/training.h"

#include "cli/base/file.h"
#include "cli/collect/collect.h"
#include "cli/pgo/summary.h"
#include "cli/results/findings.h"
#include "cli/results/missing_shards.h"
#include "cli/store/collected.h"
#include "cli/store/derived_file.h"
#include "cli/store/paths.h"
#include "cli/store/results_dir.h"
#include "cli/store/training_profile.h"

#include <unistd.h>

struct snapshot {
    const char *dir;
    char *folder;
    struct map names; // of the files that belong there
    uint64_t key;
};

// Frees the name. With no `collected` file, the new one is empty.
static bool keep(struct snapshot *snapshot, char *name, const char *collected,
                 struct error *error) {
    void **place = map_place_text(&snapshot->names, name);
    bool is_new = !*place;
    *place = snapshot;
    char *from = collected ? store_path_in(snapshot->dir, STORE_COLLECTED, "%s", collected) : NULL;
    char *to = path_join(snapshot->folder, name);
    bool kept = !is_new || (from ? output_copy(from, to, error)
                                 : output_write_bytes(to, (struct span){0}, error));
    if (is_new)
        snapshot->key += hash_bytes(from ? file_hash(to) : 0, name, strlen(name));
    free(to);
    free(from);
    free(name);
    return kept;
}

static bool is_context_sensitive(const struct module *module) {
    return !module->is_gcov && module->raw_version & PROFRAW_CONTEXT_SENSITIVE;
}

static bool has_superseded_unit(const char *dir, const struct module *module) {
    ARRAY_EACH (unit, &module->units)
        if (unit_is_superseded(dir, *unit))
            return true;
    return false;
}

// clang's profile knows functions only by name, so an older build of a program would blend in.
static bool was_trained_again(const char *dir, const struct profile_index *profile_index,
                              const struct module *old) {
    if (old->is_gcov || !has_superseded_unit(dir, old))
        return false;
    ARRAY_EACH (module, &profile_index->modules)
        if (module_is_training(module) && module->raw_version == old->raw_version &&
            equal(lbasename(module->paths.items[0]), lbasename(old->paths.items[0])) &&
            !has_superseded_unit(dir, module))
            return true;
    return false;
}

static bool keep_llvm_module(struct snapshot *snapshot, const struct module *module,
                             struct error *error) {
    char *collected = collected_profraw_name(module);
    bool kept = keep(snapshot, training_profraw_name(module->layout, (uint32_t)module->raw_version),
                     collected, error);
    free(collected);
    ARRAY_EACH (unit, &module->units)
        kept = kept && keep(snapshot, training_loaded_name(*unit), NULL, error);
    return kept;
}

static bool keep_gcda_files(struct snapshot *snapshot, const struct collection *collection,
                            const struct map *units, struct error *error) {
    bool kept = true;
    ARRAY_EACH (name, &collection->names) {
        uint64_t unit;
        if (kept && collected_gcda_unit(*name, &unit) && map_get(units, &unit, sizeof unit))
            kept = keep(snapshot, training_gcda_name(unit), *name, error);
    }
    return kept;
}

static bool clear_leftovers(const struct snapshot *snapshot, uint64_t key, struct error *error) {
    char *merged = training_profdata_prefix(key);
    struct strings names = {0};
    bool cleared = directory_list(snapshot->folder, &names, error);
    ARRAY_EACH (name, &names) {
        char *path = path_join(snapshot->folder, *name);
        if (cleared && !map_get_text(&snapshot->names, *name) && !after_prefix(*name, merged))
            cleared = tree_remove(path, error);
        free(path);
    }
    strings_free(&names);
    free(merged);
    return cleared;
}

static bool take_snapshot(const struct collection *collection, struct use_plan *plan,
                          struct error *error) {
    struct snapshot snapshot = {
        collection->dir, store_path(collection->dir, STORE_PGO_PROFILE), {0}, 0};
    struct map gcov_units = {0};
    bool taken = true;
    plan->is_context_sensitive = false;
    ARRAY_EACH (module, &collection->profile_index.modules) {
        if (!module_is_training(module) || (plan->trains_again && is_context_sensitive(module)) ||
            was_trained_again(collection->dir, &collection->profile_index, module))
            continue;
        plan->is_context_sensitive |= is_context_sensitive(module);
        if (!module->is_gcov)
            taken = taken && keep_llvm_module(&snapshot, module, error);
        for (size_t i = 0; module->is_gcov && i < module->units.count; i++)
            *map_place(&gcov_units, &module->units.items[i], sizeof(uint64_t)) = module;
    }
    taken = taken && keep_gcda_files(&snapshot, collection, &gcov_units, error);
    plan->key = hash_word(snapshot.key, plan->allows_stale + 2 * plan->trains_again) | 1;
    taken = taken && clear_leftovers(&snapshot, plan->key, error);
    map_free(&gcov_units, NULL);
    map_free(&snapshot.names, NULL);
    free(snapshot.folder);
    return taken;
}

bool training_prepare(const char *dir, struct use_plan *plan, struct buffer *summary,
                      struct error *error) {
    int lock = results_lock(dir);
    struct collection collection;
    bool prepared = collection_make(dir, false, &collection, error);
    if (prepared) {
        find_problems(&collection.profile_index, &collection.build_index, &collection.failures);
        find_missing_shards(&collection.profile_index, &collection.failures);
        prepared = fail_with_problems(&collection.failures, error) &&
                   summarize_training(&collection.profile_index, &collection.build_index, summary,
                                      error) &&
                   take_snapshot(&collection, plan, error);
    }
    collection_free(&collection);
    if (lock >= 0)
        close(lock);
    return prepared;
}

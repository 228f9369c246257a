#include "cli/shards/shard_origin.h"

#include "cli/base/tree.h"
#include "cli/results/stock.h"

static bool index_path(const char *path, struct shard *shard, struct error *error) {
    if (is_directory(path))
        return build_index_load(path, &shard->build_index, error) &&
               profile_index_load(path, NULL, &shard->profile_index, error) &&
               (shard->build_index.steps.count ||
                build_index_list_stored(&shard->build_index, error));
    profile_index_add_file(path, &shard->profile_index);
    return true;
}

bool shard_load(const char *path, struct shard *shard, struct error *error) {
    *shard = (struct shard){.build_index.dir = path};
    if (!index_path(path, shard, error))
        return false;
    ARRAY_EACH (module, &shard->profile_index.modules)
        ARRAY_EACH (id, &module->units)
            build_index_unit(&shard->build_index, *id);
    // A step log says all that a comparison needs.
    if (!shard->build_index.steps.count) {
        build_index_read_records(&shard->build_index);
        build_index_harvest(&shard->build_index, &shard->profile_index);
    }
    return true;
}

void shard_free(struct shard *shard) {
    build_index_free(&shard->build_index);
    profile_index_free(&shard->profile_index);
}

static bool is_at_home(const struct origin *origin, const struct module *module) {
    ARRAY_EACH (profile, &module->profiles)
        if (!map_get(&origin->slots, &profile->slot_id, sizeof profile->slot_id))
            return false;
    return true;
}

// Returns a source that differs from the known one, or NULL. With `remember`, makes them known.
static const char *compare_sources(struct origin *origin, const struct shard *shard,
                                   bool remember) {
    ARRAY_EACH (module, &shard->profile_index.modules)
        ARRAY_EACH (id, &module->units) {
            const struct record *unit = build_index_record(&shard->build_index, *id);
            for (size_t i = 0; unit && i < unit->file_count; i++) {
                const struct record_file *file = &unit->files[i];
                uint64_t **hash = (uint64_t **)map_place_text(&origin->sources, file->path);
                if (!*hash && remember && file->hash)
                    *hash = xmemdup(&file->hash, sizeof file->hash, sizeof file->hash);
                if (!remember && *hash && file->hash && **hash != file->hash &&
                    !is_at_home(origin, module))
                    return file->path;
            }
        }
    return NULL;
}

bool origin_load(const char *dir, struct origin *origin, struct error *error) {
    *origin = (struct origin){0};
    if (!shard_load(dir, &origin->home, error))
        return false;
    ARRAY_EACH (module, &origin->home.profile_index.modules)
        ARRAY_EACH (profile, &module->profiles)
            if (module->kind == PROFILE_SLOT)
                *map_place(&origin->slots, &profile->slot_id, sizeof profile->slot_id) = profile;
    compare_sources(origin, &origin->home, true);
    return true;
}

void origin_free(struct origin *origin) {
    shard_free(&origin->home);
    map_free(&origin->slots, NULL);
    map_free(&origin->sources, free);
}

// A shard that began as a copy of our directory has our slots of earlier builds, which do no harm.
static const char *find_foreign_slots(const struct origin *origin, const struct shard *shard) {
    ARRAY_EACH (module, &shard->profile_index.modules)
        ARRAY_EACH (id, &module->units) {
            const struct indexed_unit *unit =
                map_get(&origin->home.build_index.units, id, sizeof *id);
            if (!(unit && (unit->in_step || unit->in_configure_check)) &&
                !is_at_home(origin, module))
                return module->paths.items[0];
        }
    return NULL;
}

static char *compare_with_steps(struct origin *origin, struct shard *shard) {
    const char *foreign = find_foreign_slots(origin, shard);
    bool has_stock = false;
    ARRAY_EACH (module, &shard->profile_index.modules)
        has_stock |= module->kind != PROFILE_SLOT;
    struct strings unmatched = {0};
    if (!foreign && has_stock) {
        build_index_read_records(&origin->home.build_index);
        stock_match(&shard->profile_index, &origin->home.build_index, &unmatched);
        foreign = unmatched.count ? unmatched.items[0] : NULL;
    }
    char *difference =
        foreign ? xasprintf("%s has code that this build did not compile", foreign) : NULL;
    strings_free(&unmatched);
    return difference;
}

char *origin_admit(struct origin *origin, struct shard *shard) {
    uint64_t ours = selection_key(&origin->home.build_index.selection);
    uint64_t theirs = selection_key(&shard->build_index.selection);
    if (ours && theirs && ours != theirs)
        return xstrdup("it was built with another selection");
    if (origin->home.build_index.steps.count)
        return compare_with_steps(origin, shard);
    const char *source = compare_sources(origin, shard, false);
    if (source)
        return xasprintf("it was built from another version of %s", source);
    compare_sources(origin, shard, true);
    return NULL;
}

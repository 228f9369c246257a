#include "cli/shards/shard_origin.h"

#include "cli/base/tree.h"
#include "cli/results/stock.h"

static bool survey_path(const char *path, struct shard *shard, struct error *error) {
    if (is_directory(path))
        return built_load(path, &shard->built, error) &&
               survey_take(path, NULL, &shard->survey, error) &&
               (shard->built.steps.count || built_list_stored(&shard->built, error));
    survey_file(path, &shard->survey);
    return true;
}

bool shard_load(const char *path, struct shard *shard, struct error *error) {
    *shard = (struct shard){.built.dir = path};
    if (!survey_path(path, shard, error))
        return false;
    ARRAY_EACH (module, &shard->survey.modules)
        ARRAY_EACH (id, &module->units)
            built_unit(&shard->built, *id);
    // A step log says all that a comparison needs.
    if (!shard->built.steps.count) {
        built_read_records(&shard->built);
        built_harvest(&shard->built, &shard->survey);
    }
    return true;
}

void shard_free(struct shard *shard) {
    built_free(&shard->built);
    survey_free(&shard->survey);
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
    ARRAY_EACH (module, &shard->survey.modules)
        ARRAY_EACH (id, &module->units) {
            const struct record *unit = built_record(&shard->built, *id);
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
    ARRAY_EACH (module, &origin->home.survey.modules)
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
    ARRAY_EACH (module, &shard->survey.modules)
        ARRAY_EACH (id, &module->units) {
            const struct built_unit *unit = map_get(&origin->home.built.units, id, sizeof *id);
            if (!(unit && (unit->in_step || unit->in_probe)) && !is_at_home(origin, module))
                return module->paths.items[0];
        }
    return NULL;
}

static char *compare_with_steps(struct origin *origin, struct shard *shard) {
    const char *foreign = find_foreign_slots(origin, shard);
    bool has_stock = false;
    ARRAY_EACH (module, &shard->survey.modules)
        has_stock |= module->kind != PROFILE_SLOT;
    struct strings unmatched = {0};
    if (!foreign && has_stock) {
        built_read_records(&origin->home.built);
        stock_match(&shard->survey, &origin->home.built, &unmatched);
        foreign = unmatched.count ? unmatched.items[0] : NULL;
    }
    char *difference =
        foreign ? xasprintf("%s has code that this build did not compile", foreign) : NULL;
    strings_free(&unmatched);
    return difference;
}

char *origin_admit(struct origin *origin, struct shard *shard) {
    uint64_t ours = selection_key(&origin->home.built.selection);
    uint64_t theirs = selection_key(&shard->built.selection);
    if (ours && theirs && ours != theirs)
        return xstrdup("it was built with another selection");
    if (origin->home.built.steps.count)
        return compare_with_steps(origin, shard);
    const char *source = compare_sources(origin, shard, false);
    if (source)
        return xasprintf("it was built from another version of %s", source);
    compare_sources(origin, shard, true);
    return NULL;
}

#include "cli/results/build_index.h"

#include "cli/base/file.h"
#include "cli/base/parallel.h"
#include "cli/base/tree.h"
#include "cli/elf/units.h"
#include "cli/store/derived_file.h"
#include "cli/store/saved_selection.h"
#include "cli/warm/warm.h"
#include "select/path.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

uint64_t build_index_key(const struct build_index *build_index) {
    uint64_t key = 0;
    ARRAY_EACH (step, &build_index->steps)
        if (!step->is_configure_check)
            key = hash_word(key, step->output_state) | 1;
    return key;
}

struct indexed_unit *build_index_unit(struct build_index *build_index, uint64_t id) {
    struct indexed_unit **unit =
        (struct indexed_unit **)map_place(&build_index->units, &id, sizeof id);
    if (!*unit) {
        *unit = xcalloc(1, sizeof **unit);
        (*unit)->id = id;
    }
    return *unit;
}

const struct record *build_index_record(const struct build_index *build_index, uint64_t id) {
    const struct indexed_unit *unit = map_get(&build_index->units, &id, sizeof id);
    return unit && unit->bytes ? &unit->record : NULL;
}

static void add_module(struct build_index *build_index, const char *build_id, const uint64_t *ids,
                       size_t count) {
    void **place = build_id && count ? map_place_text(&build_index->modules, build_id) : NULL;
    if (!place || *place)
        return;
    struct indexed_module *module = *place = xcalloc(1, sizeof *module);
    for (size_t i = 0; i < count; i++)
        ARRAY_ADD(&module->units, ids[i]);
}

bool build_index_load(const char *dir, struct build_index *build_index, struct error *error) {
    *build_index = (struct build_index){.dir = dir, .has_selection = selection_is_saved(dir)};
    if ((build_index->has_selection && !selection_load(dir, &build_index->selection, error)) ||
        !steps_load(dir, &build_index->steps, error))
        return false;
    build_index->by_hand = !build_index->steps.count && !warm_is_prepared(dir);
    ARRAY_EACH (step, &build_index->steps) {
        ARRAY_EACH (id, &step->units) {
            struct indexed_unit *unit = build_index_unit(build_index, *id);
            unit->in_step |= !step->is_configure_check;
            unit->in_configure_check |= step->is_configure_check;
            unit->linked |= step->links && !step->is_configure_check;
        }
        if (step->links)
            add_module(build_index, step->build_id, step->units.items, step->units.count);
    }
    return true;
}

static void free_unit(void *value) {
    struct indexed_unit *unit = value;
    record_free(&unit->record);
    free(unit->bytes);
    free(unit->trouble);
    free(unit);
}

static void free_module(void *value) {
    struct indexed_module *module = value;
    ARRAY_FREE(&module->units);
    free(module);
}

void build_index_free(struct build_index *build_index) {
    selection_free(&build_index->selection);
    steps_free(&build_index->steps);
    map_free(&build_index->units, free_unit);
    map_free(&build_index->modules, free_module);
}

bool build_index_list_stored(struct build_index *build_index, struct error *error) {
    struct unit_ids ids = {0};
    bool ok = records_list(build_index->dir, &ids, error);
    ARRAY_EACH (id, &ids)
        build_index_unit(build_index, *id)->stored = true;
    ARRAY_FREE(&ids);
    return ok;
}

static void read_record(size_t index, size_t worker, void *context) {
    (void)worker;
    const struct build_index *build_index = context;
    struct indexed_unit *unit = build_index->units.items[index].value;
    if (unit->bytes || unit->trouble)
        return;
    struct error error = {0};
    unit->bytes = record_load(build_index->dir, unit->id, &unit->size, &unit->record, &error);
    unit->stored = unit->bytes;
    unit->trouble = error.message;
}

void build_index_read_records(struct build_index *build_index) {
    parallel_for(build_index->units.count, read_record, build_index, "reading unit records");
}

struct harvest {
    struct build_index *build_index;
    struct strings paths;
    bool all_ran;
    pthread_mutex_t lock;
};

static bool take_record(uint64_t id, struct span bytes, void *context, struct error *error) {
    (void)error;
    struct harvest *harvest = context;
    pthread_mutex_lock(&harvest->lock);
    struct indexed_unit *unit = build_index_unit(harvest->build_index, id);
    if (!unit->bytes) {
        char *copy = xmemdup(bytes.data, bytes.size, bytes.size);
        if (record_decode_unit(id, copy, bytes.size, &unit->record)) {
            free(copy);
        } else {
            unit->bytes = copy;
            unit->size = bytes.size;
        }
    }
    pthread_mutex_unlock(&harvest->lock);
    return true;
}

static bool harvest_elf(const struct elf_file *file, void *context, struct error *error) {
    struct harvest *harvest = context;
    struct build_index *build_index = harvest->build_index;
    struct elf_summary summary = {0};
    bool ok = elf_add_to_summary(file, &summary, error) &&
              elf_file_visit_records(file, take_record, harvest, error);
    bool ours =
        harvest->all_ran || (summary.results_dir && equal(summary.results_dir, build_index->dir));
    pthread_mutex_lock(&harvest->lock);
    ARRAY_EACH (id, &summary.recorded_units) {
        build_index_unit(build_index, *id)->ours |= ours;
        build_index_unit(build_index, *id)->linked |= file->type != ET_REL;
    }
    add_module(build_index, summary.build_id, summary.recorded_units.items,
               summary.recorded_units.count);
    pthread_mutex_unlock(&harvest->lock);
    elf_summary_free(&summary);
    return ok;
}

// A record that cannot be had shows later, as counts that belong to no unit.
static void harvest_file(size_t index, size_t worker, void *context) {
    (void)worker;
    struct harvest *harvest = context;
    elf_visit(harvest->paths.items[index], harvest_elf, harvest, NULL);
}

static void harvest_paths(struct harvest *harvest) {
    strings_sort_unique(&harvest->paths);
    parallel_for(harvest->paths.count, harvest_file, harvest, "reading binaries");
    strings_free(&harvest->paths);
}

void build_index_harvest(struct build_index *build_index,
                         const struct profile_index *profile_index) {
    struct harvest harvest = {build_index, .all_ran = true, .lock = PTHREAD_MUTEX_INITIALIZER};
    ARRAY_EACH (module, &profile_index->modules) {
        bool complete = true;
        ARRAY_EACH (id, &module->units)
            complete &=
                build_index_unit(build_index, *id)->stored || build_index_record(build_index, *id);
        if (!complete && module->kind == PROFILE_SLOT)
            strings_add_all(&harvest.paths, module->paths.items);
    }
    harvest_paths(&harvest);
}

static bool may_hold_records(const char *path, enum tree_entry entry, const void *context) {
    (void)context;
    const char *name = lbasename(path);
    if (entry == TREE_DIRECTORY)
        return name[0] != '.' || equal(name, ".libs");
    return entry == TREE_FILE && (ends_with(name, ".o") || ends_with(name, ".a") ||
                                  strstr(name, ".so") || access(path, X_OK) == 0);
}

void build_index_search(struct build_index *build_index) {
    struct harvest harvest = {build_index, .lock = PTHREAD_MUTEX_INITIALIZER};
    char *current = path_canonical(".", NULL);
    const char *places[] = {build_index->selection.root, current};
    for (size_t i = 0; i < LENGTH(places); i++) {
        bool done = i && places[0] && (equal(places[0], current) || path_below(current, places[0]));
        if (places[i] && !done && !equal(places[i], "/"))
            tree_list(places[i], may_hold_records, NULL, &harvest.paths, NULL);
    }
    harvest_paths(&harvest);
    free(current);
}

bool build_index_store(const struct build_index *build_index, struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < build_index->units.count; i++) {
        const struct indexed_unit *unit = build_index->units.items[i].value;
        if (unit->stored || !unit->bytes || !unit->ours)
            continue;
        char *path = record_path(build_index->dir, unit->id);
        ok = output_write_bytes(path, (struct span){(uint8_t *)unit->bytes, unit->size}, error);
        free(path);
    }
    return ok;
}

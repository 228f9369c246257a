// A unit's .gcda is its descriptor, filled in with the counts of every module that holds the unit.
//
// libgcov adds to the file as each process exits; here the whole sum is written at once. If util.o
// is linked into app and into test, and f() ran twice in one and three times in the other,
// util.gcda says 5. It goes beside util.gcno, where gcov looks, if that is from the same compile.
// Else both files go to collected/.
#include "cli/base/file.h"
#include "cli/base/parallel.h"
#include "cli/collect/collect_values.h"
#include "cli/collect/collection.h"
#include "cli/profile/gcda_reader.h"
#include "cli/results/sum.h"
#include "cli/store/collected.h"
#include "cli/store/derived_file.h"
#include "cli/store/paths.h"
#include "cli/store/pgo.h"

#include <unistd.h>

struct gcda_unit {
    struct unit_descriptor descriptor; // owns its bytes
    struct gcov_unit layout;
    const struct tally *tally;
    const struct gcov_values *values;
    uint64_t runs, sum_max;
    bool beside_notes;
};

struct gcda_units {
    struct collection *collection;
    struct tally tally;
    struct gcov_values values;
    struct map units; // by id
};

static bool keep_descriptor(const struct unit_descriptor *descriptor, void *context,
                            struct error *error) {
    (void)error;
    struct gcda_units *all = context;
    if (descriptor->flags & (DESCRIPTOR_CLANG | DESCRIPTOR_PROBE))
        return true;
    void **place = map_place(&all->units, &descriptor->id, sizeof descriptor->id);
    if (*place)
        return true;
    struct gcda_unit *unit = *place = xcalloc(1, sizeof *unit);
    unit->descriptor = *descriptor;
    unit->descriptor.bytes.data =
        xmemdup(descriptor->bytes.data, descriptor->bytes.size, descriptor->bytes.size);
    unit->descriptor.results_dir = NULL;
    unit->tally = &all->tally;
    unit->values = &all->values;
    gcov_unit_open(&unit->descriptor, &unit->layout);
    return true;
}

static void free_unit(void *value) {
    struct gcda_unit *unit = value;
    free((void *)unit->descriptor.bytes.data);
    free(unit);
}

static void add_module(struct gcda_units *all, struct module *module) {
    bool known = true;
    ARRAY_EACH (id, &module->units)
        known &= map_get(&all->units, id, sizeof *id) != NULL;
    struct window file = {.fd = -1};
    struct slot slot = {0};
    struct error error = {0};
    if (!known && window_open(&file, module->profiles.items[0].path, &error) &&
        slot_open(file, &slot, &error))
        slot_visit_units(&slot, keep_descriptor, all, &error);
    if (!error.message && module->unit_flags & DESCRIPTOR_PGO)
        gcov_values_add(&all->values, module, &error);
    collection_add_failure(all->collection, &error);
    slot_free(&slot);
    window_close(&file);
    ARRAY_EACH (id, &module->units) {
        struct gcda_unit *unit = map_get(&all->units, id, sizeof *id);
        if (!unit)
            continue;
        unit->runs += module->runs.clean + module->runs.cut_short + module->runs.running;
        unit->sum_max += module->sum_max;
    }
}

static void write_counters(struct sink *sink, const struct gcda_unit *unit,
                           const struct gcov_unit_function *function, unsigned kind) {
    uint32_t count = function->counters[kind].count;
    struct tally_key key = {unit->descriptor.id, function->ident, function->cfg_checksum, kind};
    if (gcov_values_write(unit->values, sink, unit->layout.version, key, count))
        return;
    const struct tally_values *values = tally_find(unit->tally, key);
    gcda_write_counters(sink, unit->layout.version, kind, (int32_t)(values ? count : -count));
    for (size_t i = 0; values && i < count; i++)
        gcda_write_counter(sink, i < values->count ? values->values[i] : 0);
}

static uint32_t saturated(uint64_t value) {
    return value < UINT32_MAX ? value : UINT32_MAX;
}

static bool produce(struct sink *sink, const void *context, struct error *error) {
    (void)error;
    const struct gcda_unit *unit = context;
    struct gcov_unit layout = unit->layout;
    sink_set_big_endian(sink, unit->descriptor.big_endian);
    gcda_write_start(sink, layout.version, layout.stamp, layout.checksum, saturated(unit->runs),
                     saturated(unit->sum_max));
    for (struct gcov_unit_function function; gcov_unit_next(&layout, &function);) {
        gcda_write_function(sink, layout.version, function.ident, function.line_checksum,
                            function.cfg_checksum);
        for (unsigned kind = 0; kind < GCDA_KIND_COUNT; kind++)
            if (layout.counter_kinds >> kind & 1)
                write_counters(sink, unit, &function, kind);
    }
    gcda_write_end(sink);
    return true;
}

static bool is_in_step(const struct build_index *build_index, const struct gcda_unit *unit) {
    const struct indexed_unit *known =
        map_get(&build_index->units, &unit->descriptor.id, sizeof unit->descriptor.id);
    return known && known->in_step;
}

// Training makes no notes. By hand, its .gcda belongs where -fprofile-use looks;
// `build --mode use` takes its own from collected/.
static bool belongs_beside_object(const struct build_index *build_index,
                                  const struct gcda_unit *unit) {
    const char *path = unit->layout.gcda_path;
    struct gcov_header notes;
    if (path && unit->descriptor.flags & DESCRIPTOR_PGO) {
        char *folder = path_parent(path);
        char *provenance = store_path(build_index->dir, STORE_PGO);
        bool by_hand = access(provenance, F_OK) != 0 && access(folder, W_OK) == 0;
        free(provenance);
        free(folder);
        return by_hand;
    }
    return path && gcov_header_of_notes(path, &notes) && notes.stamp == unit->layout.stamp;
}

// Two builds of one object can share a stamp, as under -frandom-seed, but not a file.
static void assign_places(struct gcda_units *all) {
    struct map owners = {0};
    ARRAY_EACH (entry, &all->units) {
        struct gcda_unit *unit = entry->value;
        if (!belongs_beside_object(&all->collection->build_index, unit))
            continue;
        struct gcda_unit **owner =
            (struct gcda_unit **)map_place_text(&owners, unit->layout.gcda_path);
        // A stamp is the time of the compile.
        if (!*owner || is_in_step(&all->collection->build_index, unit) ||
            (int32_t)(unit->layout.stamp - (*owner)->layout.stamp) > 0)
            *owner = unit;
    }
    ARRAY_EACH (entry, &owners)
        ((struct gcda_unit *)entry->value)->beside_notes = true;
    map_free(&owners, NULL);
}

static void write_to_collected(struct collection *collection, const struct gcda_unit *unit,
                               struct error *error) {
    const char *original = unit->layout.gcda_path ? unit->layout.gcda_path : "";
    char *stem = xstrndup(original, strlen(original) - (ends_with(original, ".gcda") ? 5 : 0));
    char *name = collected_name(stem, unit->descriptor.id, ".gcda");
    char *notes_name = gcov_notes_path(name);
    char *path = collection_claim(collection, name);
    char *notes_path = collection_claim(collection, notes_name);
    const struct indexed_unit *known =
        map_get(&collection->build_index.units, &unit->descriptor.id, sizeof unit->descriptor.id);
    if (known && known->trouble && !known->bytes)
        error_set(error, STATUS_DATA, "%s", known->trouble);
    else if (!known || !known->record.notes.size ||
             output_write_bytes(notes_path, known->record.notes, error))
        output_write(path, produce, unit, error);
    free(notes_path);
    free(path);
    free(notes_name);
    free(name);
    free(stem);
}

static void write_beside_notes(size_t index, size_t worker, void *context) {
    (void)worker;
    const struct gcda_units *all = context;
    struct gcda_unit *unit = all->units.items[index].value;
    // The build tree may be read-only; collected/ will do as well.
    if (unit->beside_notes)
        unit->beside_notes = output_write(unit->layout.gcda_path, produce, unit, NULL);
}

static void write_elsewhere(size_t index, size_t worker, void *context) {
    (void)worker;
    const struct gcda_units *all = context;
    const struct gcda_unit *unit = all->units.items[index].value;
    struct error error = {0};
    if (!unit->beside_notes)
        write_to_collected(all->collection, unit, &error);
    collection_add_failure(all->collection, &error);
}

void collect_gcda(struct collection *collection) {
    struct gcda_units all = {.collection = collection};
    size_t earlier_failures = collection->failures.count;
    sum_journals(&collection->profile_index, &all.tally, &collection->failures);
    ARRAY_EACH (module, &collection->profile_index.modules)
        if (module->kind == PROFILE_SLOT && module->is_gcov)
            add_module(&all, module);
    // Sums that lack a slot would look like any others.
    if (collection->failures.count == earlier_failures) {
        assign_places(&all);
        parallel_for(all.units.count, write_beside_notes, &all, "writing .gcda files");
        bool needs_notes = false;
        ARRAY_EACH (entry, &all.units)
            needs_notes |= !((const struct gcda_unit *)entry->value)->beside_notes;
        if (needs_notes) {
            build_index_read_records(&collection->build_index);
            parallel_for(all.units.count, write_elsewhere, &all, "writing .gcda files");
        }
    }
    map_free(&all.units, free_unit);
    gcov_values_free(&all.values);
    tally_free(&all.tally);
}

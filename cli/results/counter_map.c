#include "cli/results/counter_map.h"

#include "cli/profile/gcda_reader.h"

// The units that may own a clang function, in link order.
struct owners {
    ARRAY(uint64_t) units;
    size_t next;
};

struct mapping {
    struct counter_map *map;
    const struct slot *slot;
    const struct profraw *raw;
    uint64_t unit;     // of a stock .gcda
    struct map owners; // a slot: by the offset of the counters. Stock: by key and hash
};

static void add_owner(struct mapping *mapping, const void *key, size_t key_size, uint64_t unit) {
    struct owners **owners = (struct owners **)map_place(&mapping->owners, key, key_size);
    if (!*owners)
        *owners = xcalloc(1, sizeof **owners);
    ARRAY_ADD(&(*owners)->units, unit);
}

static void free_owners(void *value) {
    struct owners *owners = value;
    ARRAY_FREE(&owners->units);
    free(owners);
}

static void add_slot_array(struct mapping *mapping, struct tally_key key, int64_t position,
                           uint64_t count, enum cell cell) {
    uint64_t offset;
    if (count &&
        slot_locate(mapping->slot, position, cell == CELL_WORD ? count * 8 : count, &offset))
        ARRAY_ADD(mapping->map, {key, offset, count, cell});
}

static void map_gcov_unit(struct mapping *mapping, const struct unit_descriptor *descriptor) {
    struct gcov_unit unit;
    if (!gcov_unit_open(descriptor, &unit))
        return;
    for (struct gcov_unit_function function; gcov_unit_next(&unit, &function);)
        for (unsigned kind = 0; kind < GCDA_KIND_COUNT; kind++)
            if (gcda_kind_is_flat(kind))
                add_slot_array(
                    mapping,
                    (struct tally_key){descriptor->id, function.ident, function.cfg_checksum, kind},
                    function.counters[kind].position, function.counters[kind].count, CELL_WORD);
}

static void map_firmware_unit(struct mapping *mapping, const struct unit_descriptor *unit) {
    struct firmware_function function;
    for (size_t i = 0; firmware_unit_function(unit, i, &function); i++) {
        struct tally_key key = {unit->id, function.key, function.hash, TALLY_COUNTERS};
        add_slot_array(mapping, key, function.counters.position, function.counters.size / 8,
                       CELL_WORD);
        key.kind = TALLY_BITMAP;
        add_slot_array(mapping, key, function.bitmap.position, function.bitmap.size, CELL_BYTE);
    }
}

static bool map_unit(const struct unit_descriptor *unit, void *context, struct error *error) {
    (void)error;
    struct mapping *mapping = context;
    add_slot_array(mapping, (struct tally_key){.unit = unit->id, .kind = TALLY_WITNESSES},
                   unit->witnesses, unit->witness_count, CELL_BYTE);
    if (slot_unit_is_gcov(mapping->slot, unit)) {
        map_gcov_unit(mapping, unit);
        return true;
    }
    map_firmware_unit(mapping, unit);
    struct llvm_unit_function function;
    uint64_t offset;
    for (size_t i = 0; llvm_unit_function(unit, i, &function); i++)
        if (slot_locate(mapping->slot, function.counters, 1, &offset))
            add_owner(mapping, &offset, sizeof offset, unit->id);
    return true;
}

// A function with no owner was compiled with stock flags, and is not reported.
static void map_raw_function(const struct profraw_function *function, void *context) {
    struct mapping *mapping = context;
    const uint64_t name[] = {function->key, function->hash};
    struct owners *owners =
        mapping->slot ? map_get(&mapping->owners, &function->counters.offset, sizeof(uint64_t))
                      : map_get(&mapping->owners, name, sizeof name);
    if (!owners || owners->next == owners->units.count)
        return;
    // Static functions that share a name and a hash come in the order of their units.
    struct tally_key key = {owners->units.items[owners->next++], function->key, function->hash,
                            TALLY_COUNTERS};
    if (mapping->slot)
        owners->next = owners->units.count;
    unsigned size = profraw_counter_size(mapping->raw);
    ARRAY_ADD(mapping->map, {key, function->counters.offset, function->counters.size / size,
                             size == 1 ? CELL_INVERTED_BYTE : CELL_WORD});
    key.kind = TALLY_BITMAP;
    if (function->bitmap.size)
        ARRAY_ADD(mapping->map, {key, function->bitmap.offset, function->bitmap.size, CELL_BYTE});
}

static bool map_slot(struct window file, struct mapping *mapping, struct error *error) {
    struct slot slot;
    mapping->slot = &slot;
    mapping->raw = &slot.profile;
    bool ok = slot_open(file, &slot, error) && slot_visit_units(&slot, map_unit, mapping, error) &&
              profraw_visit(&slot.profile, map_raw_function, mapping, error);
    mapping->map->big_endian = slot.big_endian;
    mapping->slot = NULL;
    mapping->raw = NULL;
    slot_free(&slot);
    return ok;
}

static bool map_stock_raw(struct window file, const struct module *module,
                          const struct build_index *build_index, struct mapping *mapping,
                          struct error *error) {
    ARRAY_EACH (id, &module->units) {
        const struct record *unit = build_index_record(build_index, *id);
        for (size_t i = 0; unit && i < unit->function_count; i++) {
            const uint64_t name[] = {unit->functions[i].key, unit->functions[i].hash};
            if (!(unit->functions[i].flags & RECORD_FUNCTION_UNUSED))
                add_owner(mapping, name, sizeof name, *id);
        }
    }
    struct profraw raw;
    mapping->raw = &raw;
    bool ok = profraw_open(file, module->profiles.items[0].offset, &raw, error) &&
              profraw_visit(&raw, map_raw_function, mapping, error);
    mapping->map->big_endian = raw.big_endian;
    mapping->raw = NULL;
    return ok;
}

static void map_gcda_counters(const struct gcda_counters *counters, void *context) {
    struct mapping *mapping = context;
    if (gcda_kind_is_flat(counters->kind))
        ARRAY_ADD(mapping->map,
                  {{mapping->unit, counters->ident, counters->cfg_checksum, counters->kind},
                   counters->offset,
                   counters->count,
                   CELL_WORD_PAIR});
}

static bool map_gcda(struct window file, struct mapping *mapping, struct error *error) {
    struct gcda gcda;
    bool ok = gcda_read(file, &gcda, map_gcda_counters, mapping, error);
    mapping->map->big_endian = gcda.header.big_endian;
    return ok;
}

static int compare_arrays(const void *a, const void *b) {
    const struct counter_array *left = a, *right = b;
    return ORDER(left->offset, right->offset);
}

bool counter_map_make(const struct module *module, const struct build_index *build_index,
                      struct counter_map *map, struct error *error) {
    struct mapping mapping = {map, .unit = module->units.count ? module->units.items[0] : 0};
    struct window file;
    if (!window_open(&file, module->profiles.items[0].path, error))
        return false;
    bool ok;
    if (module->kind == PROFILE_SLOT)
        ok = map_slot(file, &mapping, error);
    else if (module->kind == PROFILE_GCDA)
        ok = map_gcda(file, &mapping, error);
    else
        ok = map_stock_raw(file, module, build_index, &mapping, error);
    ARRAY_SORT(map, compare_arrays);
    map_free(&mapping.owners, free_owners);
    window_close(&file);
    return ok;
}

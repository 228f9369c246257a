#include "cli/collect/collect_values.h"

#include "cli/profile/fault.h"
#include "cli/profile/value_reader.h"

typedef bool values_visitor(const struct slot *slot, const struct slot_values *values,
                            void *context, struct error *error);

static bool visit_slots(const struct module *module, values_visitor *visit, void *context,
                        struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < module->profiles.count; i++) {
        struct window file;
        struct slot slot = {0};
        struct slot_values values = {0};
        ok = window_open(&file, module->profiles.items[i].path, error) &&
             slot_open(file, &slot, error) && slot_values_read(&slot, &values, error) &&
             visit(&slot, &values, context, error);
        slot_values_free(&values);
        slot_free(&slot);
        window_close(&file);
    }
    return ok;
}

// Positions differ among the modules that hold a unit, so its sites are merged under this.
struct gcov_site_key {
    struct tally_key array;
    uint64_t index;
};

struct gcov_reading {
    struct gcov_values *all;
    uint64_t largest_arcs;
    const struct slot *slot;
    const struct slot_values *values;
    struct stream in;
    uint32_t times_read;
};

static uint64_t counter_at(struct gcov_reading *reading, int64_t position) {
    uint64_t offset;
    if (!slot_locate(reading->slot, position, 8, &offset))
        return 0;
    stream_seek(&reading->in, offset);
    return stream_integer(&reading->in, 8);
}

static void add_sites(struct gcov_reading *reading, struct tally_key array, int64_t position,
                      uint32_t count) {
    for (struct gcov_site_key key = {array, 0}; key.index < count / GCOV_SITE_COUNTERS;
         key.index++, position += GCOV_SITE_COUNTERS * sizeof(uint64_t)) {
        uint64_t total = counter_at(reading, position);
        if (!total)
            continue;
        struct site_values *site = site_in(&reading->all->sites, &key, sizeof key);
        const struct site_values *own =
            map_get(&reading->values->sites, &position, sizeof position);
        site->total += total;
        if (own)
            site_merge(SLOT_FAMILY_GCOV, site, own);
    }
}

// A time is kept as the total of a site with no values.
static void add_times(struct gcov_reading *reading, struct tally_key array, int64_t position,
                      uint32_t count) {
    for (struct gcov_site_key key = {array, 0}; key.index < count;
         key.index++, position += sizeof(uint64_t)) {
        uint64_t time = counter_at(reading, position);
        if (reading->times_read < reading->values->area.time_count)
            time = earlier_time(time, reading->values->times[reading->times_read++]);
        if (!time)
            continue;
        struct site_values *site = site_in(&reading->all->sites, &key, sizeof key);
        site->total = earlier_time(site->total, time);
    }
}

// A damaged count may be far larger than the slot.
static bool is_inside(const struct slot *slot, int64_t position, uint32_t count) {
    uint64_t offset;
    return slot_locate(slot, position, count * sizeof(uint64_t), &offset);
}

static bool add_gcov_unit(const struct unit_descriptor *descriptor, void *context,
                          struct error *error) {
    struct gcov_reading *reading = context;
    struct gcov_unit unit;
    if (!gcov_unit_open(descriptor, &unit))
        return true;
    for (struct gcov_unit_function function; gcov_unit_next(&unit, &function);) {
        struct tally_key key = {descriptor->id, function.ident, function.cfg_checksum, GCDA_TOPN};
        for (; key.kind < GCDA_KIND_COUNT; key.kind++) {
            int64_t position = function.counters[key.kind].position;
            uint32_t count = function.counters[key.kind].count;
            if (!is_inside(reading->slot, position, count))
                continue;
            if (key.kind <= GCDA_INDIRECT_CALL)
                add_sites(reading, key, position, count);
            else if (key.kind == GCDA_TIME)
                add_times(reading, key, position, count);
        }
    }
    return !reading->in.failed || fail_in_stream(&reading->in, NULL, error);
}

static bool add_gcov_slot(const struct slot *slot, const struct slot_values *values, void *context,
                          struct error *error) {
    struct gcov_reading *reading = context;
    reading->slot = slot;
    reading->values = values;
    reading->times_read = 0;
    reading->largest_arcs += values->area.largest_arcs;
    stream_start(&reading->in, slot->file, slot->big_endian);
    return slot_visit_units(slot, add_gcov_unit, reading, error);
}

bool gcov_values_add(struct gcov_values *values, struct module *module, struct error *error) {
    struct gcov_reading reading = {.all = values};
    bool ok = visit_slots(module, add_gcov_slot, &reading, error);
    if (reading.largest_arcs > module->sum_max)
        module->sum_max = reading.largest_arcs;
    return ok;
}

static const struct site_values *gcov_site(const struct gcov_values *values, struct tally_key array,
                                           uint64_t index) {
    static const struct site_values empty;
    const struct gcov_site_key key = {array, index};
    const struct site_values *site = map_get(&values->sites, &key, sizeof key);
    return site ? site : &empty;
}

static void write_gcov_sites(const struct gcov_values *values, struct sink *sink, uint32_t version,
                             struct tally_key key, uint32_t sites) {
    uint32_t pairs = sites;
    for (uint32_t i = 0; i < sites; i++)
        pairs += gcov_site(values, key, i)->size;
    gcda_write_counters(sink, version, key.kind, (int32_t)(2 * pairs));
    for (uint32_t i = 0; i < sites; i++) {
        const struct site_values *site = gcov_site(values, key, i);
        gcda_write_counter(sink, site->merge_was_full ? -site->total : site->total);
        gcda_write_counter(sink, site->size);
        for (uint32_t n = 0; n < site->size; n++) {
            gcda_write_counter(sink, site->nodes[n].value);
            gcda_write_counter(sink, site->nodes[n].count);
        }
    }
}

bool gcov_values_write(const struct gcov_values *values, struct sink *sink, uint32_t version,
                       struct tally_key key, uint32_t count) {
    if (key.kind == GCDA_TOPN || key.kind == GCDA_INDIRECT_CALL) {
        write_gcov_sites(values, sink, version, key, count / GCOV_SITE_COUNTERS);
    } else if (key.kind == GCDA_TIME) {
        gcda_write_counters(sink, version, key.kind, (int32_t)count);
        for (uint32_t i = 0; i < count; i++)
            gcda_write_counter(sink, gcov_site(values, key, i)->total);
    } else {
        return false;
    }
    return true;
}

void gcov_values_free(struct gcov_values *values) {
    sites_free(&values->sites);
}

struct llvm_writing {
    struct sink *sink;
    const struct slot *first;
    struct map addresses; // of its functions
    uint64_t origin;
    struct map sites;
};

static void note_address(const struct profraw_function *function, void *context) {
    struct llvm_writing *writing = context;
    *map_place(&writing->addresses, &function->address, sizeof function->address) = writing;
}

// Readers look an address up among the records. All that they would not find become 0.
static uint64_t address_at(const struct llvm_writing *writing, uint64_t position) {
    uint64_t address = position + writing->origin;
    address = writing->first->profile.word_size == 4 ? (uint32_t)address : address;
    bool is_known =
        position != LLVM_FOREIGN_TARGET && map_get(&writing->addresses, &address, sizeof address);
    return is_known ? address : 0;
}

static bool add_llvm_slot(const struct slot *slot, const struct slot_values *values, void *context,
                          struct error *error) {
    (void)error;
    struct llvm_writing *writing = context;
    if (slot->header.id == writing->first->header.id)
        writing->origin = values->area.origin;
    ARRAY_EACH (entry, &values->sites) {
        struct site_values *site = entry->value;
        for (struct value_node *node = site->nodes; node < site->nodes + site->size; node++)
            if (llvm_site_kind(*(const uint64_t *)entry->key) != LLVM_SIZES)
                node->value = address_at(writing, node->value);
        site_merge(SLOT_FAMILY_LLVM, site_in(&writing->sites, entry->key, entry->key_size), site);
    }
    return true;
}

static int64_t position_of(const struct slot *slot, uint64_t offset) {
    ARRAY_EACH (region, &slot->regions)
        if (offset - region->offset < region->size)
            return (int64_t)((uint64_t)region->position + (offset - region->offset));
    return 0;
}

static const struct site_values *llvm_values(const struct llvm_writing *writing, int64_t position,
                                             unsigned kind, unsigned index) {
    static const struct site_values empty;
    uint64_t key = llvm_site(position, kind, index);
    const struct site_values *site = map_get(&writing->sites, &key, sizeof key);
    return site ? site : &empty;
}

static void write_llvm_kinds(const struct llvm_writing *writing, struct sink *sink,
                             const struct profraw_function *function) {
    int64_t position = position_of(writing->first, function->counters.offset);
    for (unsigned kind = 0; kind < LENGTH(function->value_sites); kind++) {
        unsigned sites = function->value_sites[kind];
        if (!sites)
            continue;
        sink_u32(sink, kind);
        sink_u32(sink, sites);
        for (unsigned i = 0; i < sites; i++)
            sink_bytes(sink, &(uint8_t){llvm_values(writing, position, kind, i)->size}, 1);
        sink_align(sink, 8);
        for (unsigned i = 0; i < sites; i++) {
            const struct site_values *site = llvm_values(writing, position, kind, i);
            for (uint32_t n = 0; n < site->size; n++) {
                sink_u64(sink, site->nodes[n].value);
                sink_u64(sink, site->nodes[n].count);
            }
        }
    }
}

static void write_llvm_function(const struct profraw_function *function, void *context) {
    const struct llvm_writing *writing = context;
    if (!function->has_values)
        return;
    uint32_t kinds = 0;
    for (unsigned kind = 0; kind < LENGTH(function->value_sites); kind++)
        kinds += function->value_sites[kind] != 0;
    struct sink meter = {.size = 2 * sizeof(uint32_t)};
    write_llvm_kinds(writing, &meter, function);
    sink_u32(writing->sink, meter.size);
    sink_u32(writing->sink, kinds);
    write_llvm_kinds(writing, writing->sink, function);
}

bool llvm_values_write(struct sink *sink, const struct module *module, const struct slot *first,
                       struct error *error) {
    struct llvm_writing writing = {.sink = sink, .first = first};
    bool ok = !first->profile.has_values ||
              (profraw_visit(&first->profile, note_address, &writing, error) &&
               visit_slots(module, add_llvm_slot, &writing, error) &&
               profraw_visit(&first->profile, write_llvm_function, &writing, error));
    sites_free(&writing.sites);
    map_free(&writing.addresses, NULL);
    return ok;
}

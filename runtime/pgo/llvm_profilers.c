// The functions that clang's value sites call, and their values in an ordinary raw profile.
#include "runtime/llvm/records.h"
#include "runtime/pgo/table.h"
#include "runtime/system.h"

static uint32_t run_value_limit = LLVM_RUN_VALUE_LIMIT;

void family_measure_sites(struct sites *sites) {
    for (const struct profraw_record *record = NULL; (record = next_record(record));) {
        size_t count = 0;
        for (unsigned kind = 0; kind < VALUE_KINDS; kind++)
            count += record->value_sites[kind];
        sites->count += count;
        if (count > sites->most_in_function)
            sites->most_in_function = count;
        if (record->function)
            sites_cover(sites, (uintptr_t)record->function, (uintptr_t)record->function + 1);
    }
}

static uint64_t site_of(const struct value_table *table, const struct profraw_record *record,
                        unsigned kind, unsigned index) {
    return llvm_site(table_position(table, (uintptr_t)record + record->counters), kind, index);
}

// `index` counts through the record's sites of all kinds.
void __llvm_profile_instrument_target_value(uint64_t value, const struct profraw_record *record,
                                            uint32_t index, uint64_t count) {
    struct value_table *table = table_get();
    if (!table || !record || !count)
        return;
    unsigned kind = 0;
    while (kind + 1 < VALUE_KINDS && index >= record->value_sites[kind])
        index -= record->value_sites[kind++];
    if (kind != LLVM_SIZES)
        value = table_position(table, (uintptr_t)value);
    const struct value_event event = {
        site_of(table, record, kind, index), value, count, run_value_limit, false, false, false};
    table_add(table, &event);
}

void __llvm_profile_instrument_target(uint64_t value, const struct profraw_record *record,
                                      uint32_t index) {
    __llvm_profile_instrument_target_value(value, record, index, 1);
}

// Small sizes and powers of two stand for themselves, and others for the start of their range.
void __llvm_profile_instrument_memop(uint64_t size, const struct profraw_record *record,
                                     uint32_t index) {
    enum { LAST_EXACT = 8, LAST_RANGE = 513 };
    if (size >= LAST_RANGE)
        size = LAST_RANGE;
    else if (size > LAST_EXACT && (size & (size - 1)))
        size = (1U << (31 - __builtin_clz((unsigned)size))) + 1;
    __llvm_profile_instrument_target_value(size, record, index, 1);
}

static void write_site(struct sink *sink, uint64_t site, unsigned size) {
    const struct value_node *node = size ? table_next(own_table, site, NULL) : NULL;
    for (; size; size--) {
        uint64_t value = node ? node->value : 0;
        bool is_address = node && llvm_site_kind(site) != LLVM_SIZES;
        sink_u64(sink, is_address ? (uintptr_t)(value + own_table->shape.origin) : value);
        sink_u64(sink, node ? node->count : 0);
        node = node ? table_next(own_table, site, node) : NULL;
    }
}

static uint8_t measure_site(const struct profraw_record *record, unsigned kind, unsigned index) {
    uint8_t size = 0;
    for (const struct value_node *node = NULL;
         size < LLVM_VALUE_LIMIT &&
         (node = table_next(own_table, site_of(own_table, record, kind, index), node));)
        size++;
    return size;
}

static bool write_record(struct sink *sink, const struct profraw_record *record) {
    if (!own_table)
        return false;
    // The sizes are taken once, since other threads may go on adding values.
    uint8_t *sizes = own_table->site_sizes;
    uint32_t size = 8;
    uint32_t kinds = 0;
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        unsigned sites = record->value_sites[kind];
        kinds += sites != 0;
        size += sites ? 8 + ((sites + 7) & ~7U) : 0;
        for (unsigned i = 0; i < sites; i++) {
            sizes[i] = measure_site(record, kind, i);
            size += 16 * sizes[i];
        }
        sizes += sites;
    }
    sink_u32(sink, size);
    sink_u32(sink, kinds);
    sizes = own_table->site_sizes;
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        unsigned sites = record->value_sites[kind];
        if (!sites)
            continue;
        sink_u32(sink, kind);
        sink_u32(sink, sites);
        sink_bytes(sink, sizes, sites);
        sink_align(sink, 8);
        for (unsigned i = 0; i < sites; i++)
            write_site(sink, site_of(own_table, record, kind, i), sizes[i]);
        sizes += sites;
    }
    return true;
}

static void prepare(void) {
    table_prepare();
    uint32_t limit = 0;
    for (const char *digit = environment_value("LLVM_VP_MAX_NUM_VALS_PER_SITE");
         digit && *digit >= '0' && *digit <= '9' && limit <= LLVM_VALUE_LIMIT; digit++)
        limit = limit * 10 + (uint32_t)(*digit - '0');
    if (limit)
        run_value_limit = limit < LLVM_VALUE_LIMIT ? limit : LLVM_VALUE_LIMIT;
}

static void start(bool forked) {
    table_start(forked);
}

static void save(void) {
    table_save();
}

struct value_hooks value_hooks = {
    .prepare = prepare,
    .write_area = table_write,
    .start = start,
    .save = save,
    .reset = table_reset,
    .write_record = write_record,
};

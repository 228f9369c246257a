#include "runtime/counts.h"
#include "runtime/pgo/table.h"
#include "runtime/place.h"
#include "runtime/system.h"

// A slot has real blocks, so the area cannot grow on demand. Few sites run, and most that do see
// one or two values.
enum { NODES_PER_SITE = 4, SPARE_NODES = 8192, MOST_NODES_PER_SITE = 256 };
enum { LARGEST_PAGE = 1 << 16 };

struct value_table *own_table;

static size_t mapped_size(const struct value_table *table) {
    return ((size_t)value_area_size(&table->shape) + LARGEST_PAGE - 1) & -(size_t)LARGEST_PAGE;
}

static void *map_zeros(void *address, size_t size) {
    return map_memory(address, size, MAP_PRIVATE | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1,
                      0);
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

struct value_table *table_create(void) {
    static bool was_tried;
    if (__atomic_exchange_n(&was_tried, true, __ATOMIC_RELAXED))
        return NULL;
    static struct sites measured;
    family_measure_sites(&measured);
    struct value_table *table = map_zeros(NULL, sizeof *table + measured.most_in_function);
    if (!table)
        return NULL;
    table->begin = measured.begin;
    table->end = measured.end;
    uint64_t sites = measured.count;
    struct value_area *shape = &table->shape;
    shape->version = VALUE_AREA_VERSION;
    shape->time_count = measured.time_count;
    size_t unused;
    shape->origin = (uintptr_t)descriptor_section(&unused);
    shape->capacity = (uint32_t)least(
        least((sites + 1) * MOST_NODES_PER_SITE, sites * NODES_PER_SITE + SPARE_NODES),
        VALUE_NODE_LIMIT);
    for (shape->bucket_count = 2; shape->bucket_count < least(2 * sites, VALUE_NODE_LIMIT);)
        shape->bucket_count *= 2;
    if (!(table->area = map_zeros(NULL, mapped_size(table))))
        return NULL;
    __atomic_store_n(&own_table, table, __ATOMIC_RELEASE);
    return table;
}

static unsigned current_pool(const struct value_table *table) {
    return __atomic_load_n(&table->area->current, __ATOMIC_RELAXED) & 1;
}

static struct value_node *nodes_of(const struct value_table *table, unsigned pool) {
    return (struct value_node *)((char *)table->area + value_pool_offset(&table->shape, pool));
}

static uint32_t used_in(const struct value_table *table, unsigned pool) {
    return (uint32_t)least(table->area->used[pool], table->shape.capacity);
}

static uint32_t *bucket_of(const struct value_table *table, unsigned pool, uint64_t site) {
    uint32_t *buckets =
        (uint32_t *)((char *)table->area + value_buckets_offset(&table->shape, pool));
    return buckets + (site * 0x9e3779b97f4a7c15U >> 32 & (table->shape.bucket_count - 1));
}

// Links only lead forward, so every walk ends, whatever the file holds.
static uint32_t follow_link(const struct value_table *table, const uint32_t *link, uint32_t from) {
    uint32_t to = __atomic_load_n(link, __ATOMIC_ACQUIRE);
    return to > from && to <= table->shape.capacity ? to : 0;
}

struct value_node *table_next(const struct value_table *table, uint64_t site,
                              const struct value_node *node) {
    unsigned pool = node ? node >= nodes_of(table, 1) : current_pool(table);
    struct value_node *nodes = nodes_of(table, pool);
    const uint32_t *link = node ? &node->next : bucket_of(table, pool, site);
    for (uint32_t at = node ? (uint32_t)(node - nodes) + 1 : 0; (at = follow_link(table, link, at));
         link = &nodes[at - 1].next)
        if (nodes[at - 1].site == site && nodes[at - 1].count)
            return &nodes[at - 1];
    return NULL;
}

// A node that loses the race for the link is not found again, but readers still count it.
static void append(struct value_table *table, unsigned pool, uint32_t *link,
                   const struct value_event *event) {
    uint32_t capacity = table->shape.capacity;
    uint32_t *used = &table->area->used[pool];
    uint32_t index = *used > capacity ? capacity : __atomic_fetch_add(used, 1, __ATOMIC_RELAXED);
    if (index >= capacity) {
        if (module.state && table == own_table)
            __atomic_fetch_or(&module.state->flags, SLOT_VALUES_LOST, __ATOMIC_RELAXED);
        return;
    }
    struct value_node *node = nodes_of(table, pool) + index;
    node->site = event->site;
    node->value = event->value;
    node->merge_was_full = event->merge_was_full;
    __atomic_signal_fence(__ATOMIC_RELEASE);
    node->count = event->count;
    __sync_bool_compare_and_swap(link, 0, index + 1);
}

void table_add(struct value_table *table, const struct value_event *event) {
    unsigned pool = current_pool(table);
    struct value_node *nodes = nodes_of(table, pool);
    struct value_node *rarest = NULL;
    uint32_t *link = bucket_of(table, pool, event->site);
    uint32_t seen = 0;
    for (uint32_t at = 0; (at = follow_link(table, link, at)); link = &nodes[at - 1].next) {
        struct value_node *node = &nodes[at - 1];
        if (node->site != event->site)
            continue;
        if (node->value == event->value) {
            if (event->atomic)
                __atomic_fetch_add(&node->count, event->count, __ATOMIC_RELAXED);
            else
                node->count += event->count;
            if (event->merge_was_full)
                node->merge_was_full = true;
            return;
        }
        rarest = rarest && rarest->count <= node->count ? rarest : node;
        seen++;
    }
    if (!rarest || seen < event->limit) {
        append(table, pool, link, event);
        return;
    }
    value_displace(SLOT_FAMILY, rarest, event->value, event->count);
    rarest->merge_was_full |= event->merging;
}

static void clear_pool(struct value_table *table, unsigned pool) {
    struct value_node *nodes = nodes_of(table, pool);
    for (struct value_node *node = nodes + used_in(table, pool); node-- > nodes;) {
        *bucket_of(table, pool, node->site) = 0;
        node->count = node->next = 0;
    }
    table->area->used[pool] = 0;
}

// Addresses in other modules differ from run to run, and no profile can name them.
static void merge_foreign_targets(struct value_table *table, unsigned pool) {
    struct value_node *nodes = nodes_of(table, pool);
    for (struct value_node *node = nodes; node < nodes + used_in(table, pool); node++)
        if (llvm_site_kind(node->site) != LLVM_SIZES &&
            !table_covers(table, (uintptr_t)(node->value + table->shape.origin)))
            node->value = LLVM_FOREIGN_TARGET;
}

// Like libgcov, merges the earlier runs into the last one, whose pool then stands for them all.
// After a kill part-way, the next call goes on from there.
static void end_of_run(struct value_table *table) {
    unsigned run = current_pool(table);
    if (!table->area->used[run])
        return;
    if (FOR_CLANG)
        merge_foreign_targets(table, run);
    struct value_node *earlier = nodes_of(table, !run);
    for (struct value_node *node = earlier; node < earlier + used_in(table, !run); node++) {
        const struct value_event event = {
            .site = node->site,
            .value = node->value,
            .count = node->count,
            .limit = FOR_CLANG ? LLVM_VALUE_LIMIT : GCOV_VALUE_LIMIT,
            .merging = true,
            .merge_was_full = node->merge_was_full,
        };
        node->count = 0;
        if (event.count)
            table_add(table, &event);
    }
    clear_pool(table, !run);
    __atomic_store_n(&table->area->current, !run, __ATOMIC_RELEASE);
}

void table_prepare(void) {
    struct value_table *table = own_table ? own_table : table_create();
    if (table) {
        module.value_area = table->area;
        module.value_area_size = mapped_size(table);
    }
}

void table_write(struct sink *sink, bool blank) {
    const size_t fixed = offsetof(struct value_area, largest_arcs);
    sink_bytes(sink, &own_table->shape, fixed);
    sink_bytes(sink, blank ? NULL : (char *)module.value_area + fixed,
               module.value_area_size - fixed);
}

bool table_save(void) {
    if (!module.value_area || counts.sharing)
        return false;
    end_of_run(own_table);
    return true;
}

bool table_start(bool forked) {
    if (!module.value_area)
        __atomic_fetch_or(&module.state->flags, SLOT_VALUES_LOST, __ATOMIC_RELAXED);
    else if (run.storage == MAPPED)
        return table_save(); // what a killed run left
    else if (forked)
        map_zeros(module.value_area, module.value_area_size);
    return module.value_area;
}

void table_reset(void) {
    if (own_table)
        clear_pool(own_table, current_pool(own_table));
}

// A mapping that outlived its library would keep the slot claimed. Other threads may still be
// counting if this is the exit, so the memory stays.
static void release_slot(void) {
    if (place.is_program || !module.value_area)
        return;
    own_table->end = 0;
    map_zeros(module.value_area, module.value_area_size);
}

// It runs after the runtime's own finalizer.
__attribute__((used, section(".fini_array.00001"))) static void (*releaser)(void) = release_slot;

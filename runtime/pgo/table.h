// A module's value area (format/values.h) in memory. It is mapped onto the slot with the counters,
// so values outlive a kill as they do. Threads, and processes that share a slot, may all add to
// it: they can lose a count, as under the stock runtimes, but no link leads out of the area.
#ifndef PROFCTL_RUNTIME_PGO_TABLE_H
#define PROFCTL_RUNTIME_PGO_TABLE_H

#include "format/values.h"
#include "runtime/run.h"
#include "runtime/values.h"

// Never freed, so that other modules can look at it while this one is unloaded.
struct value_table {
    struct value_area *area;
    struct value_area shape; // a copy of the fixed fields that no other process can change
    uintptr_t begin, end;    // GCC: of the counters. clang: of the functions
    struct value_table *next;
    uint8_t site_sizes[]; // clang: room to note the sizes of any one function's sites
};

// NULL until it is made, and if there was no memory.
extern struct value_table *own_table HIDDEN_AS(VALUE_TABLE_SYMBOL);
struct value_table *table_create(void) INTERNAL(table_create);

// The hook makes the table; with no hook, its first use does. Code that runs before the hook may be
// an ifunc resolver, which can use neither errno nor anything that the loader has to relocate.
static inline struct value_table *table_get(void) {
    struct value_table *table = __atomic_load_n(&own_table, __ATOMIC_ACQUIRE);
    return table || has_hook ? table : table_create();
}

// What a module has to watch.
struct sites {
    size_t count;
    size_t most_in_function; // clang only
    uint32_t time_count;     // GCC only
    uintptr_t begin, end;    // as in the table; 0 if there is nothing
};
// Written by each family. `sites` starts as zeros.
void family_measure_sites(struct sites *sites) INTERNAL(family_measure_sites);

static inline void sites_cover(struct sites *sites, uintptr_t begin, uintptr_t end) {
    if (!sites->end || begin < sites->begin)
        sites->begin = begin;
    if (end > sites->end)
        sites->end = end;
}

static inline int64_t table_position(const struct value_table *table, uintptr_t address) {
    return (intptr_t)(address - (uintptr_t)table->shape.origin);
}

static inline bool table_covers(const struct value_table *table, uintptr_t address) {
    return address >= table->begin && address < table->end;
}

struct value_event {
    uint64_t site, value, count;
    uint32_t limit; // of values at the site
    bool atomic, merging, merge_was_full;
};
void table_add(struct value_table *table, const struct value_event *event) INTERNAL(table_add);

// The current run's values at a site, oldest first: the one after `node`, or the first after NULL.
struct value_node *table_next(const struct value_table *table, uint64_t site,
                              const struct value_node *node) INTERNAL(table_next);

// The parts of value_hooks that both families share. table_start and table_save return false if
// the area is not this process's to change.
void table_prepare(void) INTERNAL(table_prepare);
void table_write(struct sink *sink, bool blank) INTERNAL(table_write);
bool table_start(bool forked) INTERNAL(table_start);
bool table_save(void) INTERNAL(table_save);
void table_reset(void) INTERNAL(table_reset);

#endif

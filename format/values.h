// The value area of a slot: the most frequent values at each site that a PGO build watches, such as
// the targets of an indirect call. Only modules with value profilers have one. Freestanding: the
// runtime uses it.
//
// The area is a value_area, two pools of nodes, the buckets of each pool, and the earliest times.
// One pool holds the current run's values and the other those of all earlier runs, because the
// stock runtimes weigh a run by itself before they merge it. A reader needs only the nodes.
//
// The stock runtimes keep such nodes on the heap, where a kill loses them. Here they lie in the
// slot. If `handler(x)` called f 90 times and g 10 times, that site has the nodes (f, 90) and (g,
// 10).
#ifndef PROFCTL_FORMAT_VALUES_H
#define PROFCTL_FORMAT_VALUES_H

#include "format/slot.h"

#include <stdbool.h>

#define VALUE_AREA_VERSION 1

enum { VALUE_NODE_LIMIT = 1 << 24 }; // in each pool

// How many values a site keeps. llvm-profdata keeps more of all runs than compiler-rt does of one.
enum { GCOV_VALUE_LIMIT = 32, LLVM_RUN_VALUE_LIMIT = 24, LLVM_VALUE_LIMIT = 255 };

struct value_area {
    uint32_t version;
    uint32_t capacity, bucket_count; // of each pool
    uint32_t time_count;             // one for each of GCC's time counters, in descriptor order
    uint64_t origin; // the address of position 0 in the process that wrote clang's data records
    // These change.
    uint64_t largest_arcs; // GCC's sum_max, over the runs that ended cleanly
    uint32_t used[2];      // may exceed the capacity, which means that values were dropped
    uint32_t current;      // its lowest bit is the pool of the current run
    uint32_t unused;
};

struct value_node {
    uint64_t site;
    uint64_t value; // for clang's addresses, a position or LLVM_FOREIGN_TARGET
    uint64_t count __attribute__((aligned(8))); // a node with none is to be skipped
    uint32_t next;                              // in its bucket: an index plus one, or 0
    uint32_t merge_was_full;                    // GCC marks such a site with a negative total
};

// A site of GCC's is the position (format/slot.h) of its three counters, of which only the first,
// the total, is used.
enum { GCOV_SITE_COUNTERS = 3 };

// A site of clang's is named by the position of its function's counters.
enum { LLVM_CALL_TARGETS, LLVM_SIZES, LLVM_VTABLES };
enum { LLVM_SITE_KIND_SHIFT = 16, LLVM_SITE_POSITION_SHIFT = 18 };
#define LLVM_FOREIGN_TARGET (UINT64_C(1) << 63)

static inline uint64_t llvm_site(int64_t position, unsigned kind, unsigned index) {
    return (uint64_t)position << LLVM_SITE_POSITION_SHIFT | kind << LLVM_SITE_KIND_SHIFT | index;
}

static inline unsigned llvm_site_kind(uint64_t site) {
    return site >> LLVM_SITE_KIND_SHIFT & 3;
}

static inline uint64_t value_pool_offset(const struct value_area *area, unsigned pool) {
    return sizeof *area + (uint64_t)pool * area->capacity * sizeof(struct value_node);
}

static inline uint64_t value_buckets_offset(const struct value_area *area, unsigned pool) {
    return value_pool_offset(area, 2) + (uint64_t)pool * area->bucket_count * sizeof(uint32_t);
}

// Each is 64 bits: the least of a time counter's values in earlier runs, or 0.
static inline uint64_t value_times_offset(const struct value_area *area) {
    return value_buckets_offset(area, 2);
}

static inline uint64_t value_area_size(const struct value_area *area) {
    return value_times_offset(area) + (uint64_t)area->time_count * sizeof(uint64_t);
}

static inline uint64_t earlier_time(uint64_t a, uint64_t b) {
    return a && (!b || a < b) ? a : b;
}

// A new value at a full site wears down the rarest one, and takes its place once that is used up.
// The arithmetic is that of the family's stock runtime.
static inline void value_displace(unsigned family, struct value_node *rarest, uint64_t value,
                                  uint64_t count) {
    if (rarest->count > count) {
        rarest->count -= family == SLOT_FAMILY_GCOV ? 1 : count;
        return;
    }
    rarest->value = value;
    rarest->count = count;
}

// Merges a value into a site that is held in an array with room for `limit` nodes. Returns false
// if it found the site full.
static inline bool value_merge(unsigned family, struct value_node *nodes, uint32_t *size,
                               uint32_t limit, uint64_t value, uint64_t count) {
    struct value_node *rarest = nodes;
    for (struct value_node *node = nodes; node < nodes + *size; node++) {
        if (node->value == value) {
            node->count += count;
            return true;
        }
        rarest = node->count < rarest->count ? node : rarest;
    }
    if (*size == limit) {
        value_displace(family, rarest, value, count);
        return false;
    }
    nodes[*size].value = value;
    nodes[(*size)++].count = count;
    return true;
}

#endif

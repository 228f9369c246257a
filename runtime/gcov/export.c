// The ordinary .gcda files of the units that have descriptors.
#include "runtime/counts.h"
#include "runtime/gcov/merge.h"
#include "runtime/gcov/units.h"
#include "runtime/ordinary.h"

#include <errno.h>

NAME_MEMBER(ORDINARY_MEMBER);

// This process's counts in an array are `values` less `base`, which may be NULL.
struct own_counts {
    const uint64_t *values, *base;
};

static struct own_counts own_counts_at(const uint64_t *live) {
    size_t offset = live_offset(live);
    if (offset == SIZE_MAX || !counts.frozen)
        return (struct own_counts){live, NULL};
    return (struct own_counts){counts.frozen + offset / 8, counts.exported + offset / 8};
}

static void merge_unit(struct gcda_merge *merge, const void *source) {
    const struct gcov_descriptor *unit = source;
    const struct gcov_function *function = first_function(unit);
    for (uint32_t i = 0; i < unit->function_count; i++, function = next_function(unit, function)) {
        merge_function(merge, function);
        for (unsigned kind = 0; kind < GCDA_KIND_COUNT; kind++) {
            const struct gcov_counter_array *array = array_of(unit, function, kind);
            if (!array)
                continue;
            const uint64_t *live = (const uint64_t *)follow(&array->values);
            struct own_counts own = own_counts_at(live);
            merge_counters(merge, kind, live, array->count, own.values, own.base);
        }
    }
}

static uint64_t largest_arc_of(const struct gcov_descriptor *unit) {
    uint64_t largest = 0;
    const struct gcov_function *function = first_function(unit);
    for (uint32_t i = 0; i < unit->function_count; i++, function = next_function(unit, function)) {
        const struct gcov_counter_array *arcs = array_of(unit, function, GCDA_ARCS);
        if (!arcs)
            break;
        struct own_counts own = own_counts_at((const uint64_t *)follow(&arcs->values));
        for (uint32_t n = 0; n < arcs->count; n++) {
            uint64_t arc = own.values[n] - (own.base ? own.base[n] : 0);
            largest = arc > largest ? arc : largest;
        }
    }
    return largest;
}

bool ordinary_start(void) {
    return gcda_prefix() || gcda_prefix_strip();
}

int ordinary_write(bool loud) {
    static bool run_was_counted;
    uint64_t largest_arc = 0;
    for (const struct gcov_descriptor *unit = NULL; (unit = next_unit(unit));) {
        uint64_t arc = largest_arc_of(unit);
        largest_arc = arc > largest_arc ? arc : largest_arc;
    }
    struct gcda_merge merge;
    merge.runs = !run_was_counted;
    merge.largest_arc = (uint32_t)largest_arc;
    merge.walk = merge_unit;
    int error = 0;
    // Waiting out one stuck lock is enough.
    for (const struct gcov_descriptor *unit = NULL; error != -EBUSY && (unit = next_unit(unit));) {
        merge.version = unit->gcov_version;
        merge.stamp = unit->stamp;
        merge.checksum = unit->checksum;
        merge.unit = unit;
        int failure = gcda_update(&merge, (const char *)unit + unit->gcda_path, loud);
        error = failure ? failure : error;
    }
    run_was_counted = true;
    return error;
}

void ordinary_release(void) {}

enum ordinary_role ordinary_role(void) {
    return ORDINARY_IS_COPY;
}

const struct path *ordinary_slot_path(unsigned index) {
    (void)index;
    return NULL;
}

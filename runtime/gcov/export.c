// The ordinary .gcda files of the units that have descriptors.
#include "runtime/counts.h"
#include "runtime/gcov/merge.h"
#include "runtime/gcov/units.h"
#include "runtime/ordinary.h"

#include <errno.h>

static uint64_t largest_arc;

// With no sink, it only finds the largest arc.
static void walk_unit(struct gcda_merge *merge, const void *source) {
    const struct gcov_descriptor *unit = source;
    const struct gcov_function *function = (const struct gcov_function *)(unit + 1);
    for (uint32_t left = unit->function_count; left; left--) {
        if (merge->sink)
            merge_function(merge, function);
        const struct gcov_counter_array *array = (const struct gcov_counter_array *)(function + 1);
        for (unsigned kind = 0; unit->counter_kinds >> kind; kind++) {
            if (!(unit->counter_kinds >> kind & 1))
                continue;
            const uint64_t *live = (const uint64_t *)follow(&array->values);
            size_t offset = live_offset(live);
            const uint64_t *values = live, *base = NULL;
            if (offset != SIZE_MAX && counts.frozen) {
                values = (const uint64_t *)((const char *)counts.frozen + offset);
                base = (const uint64_t *)((const char *)counts.exported + offset);
            }
            if (merge->sink)
                merge_counters(merge, kind, live, array->count, values, base);
            for (uint32_t i = 0; kind == GCDA_ARCS && i < array->count; i++) {
                uint64_t arc = values[i] - (base ? base[i] : 0);
                largest_arc = arc > largest_arc ? arc : largest_arc;
            }
            array++;
        }
        function = (const struct gcov_function *)array;
    }
}

bool ordinary_start(void) {
    return gcda_prefix() || gcda_prefix_strip();
}

int ordinary_write(bool loud) {
    static struct gcda_merge the_merge = {.runs = 1};
    struct gcda_merge *merge = IN_REGISTER(the_merge);
    merge->sink = NULL;
    merge->walk = walk_unit;
    largest_arc = 0;
    for (const struct gcov_descriptor *unit = NULL; (unit = next_unit(unit));)
        walk_unit(merge, unit);
    merge->largest_arc = (uint32_t)largest_arc;
    int error = 0;
    // Waiting out one stuck lock is enough.
    for (const struct gcov_descriptor *unit = NULL; error != -EBUSY && (unit = next_unit(unit));) {
        merge->version = unit->gcov_version;
        merge->stamp = unit->stamp;
        merge->checksum = unit->checksum;
        merge->unit = unit;
        int failure = gcda_update(merge, (const char *)unit + unit->gcda_path, loud);
        error = failure ? failure : error;
    }
    merge->runs = 0;
    return error;
}

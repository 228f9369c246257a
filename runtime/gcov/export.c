// The ordinary .gcda files of the units that have descriptors.
#include "runtime/counts.h"
#include "runtime/gcov/merge.h"
#include "runtime/gcov/units.h"
#include "runtime/ordinary.h"
#include "runtime/system.h"

static uint64_t largest_arc;

// With no merge, it only finds the largest arc.
static void walk_unit(struct gcda_merge *merge, const void *source) {
    const struct gcov_descriptor *unit = source;
    const struct gcov_function *function = (const struct gcov_function *)(unit + 1);
    for (uint32_t left = unit->function_count; left; left--) {
        if (merge)
            merge_function(merge, function);
        const struct gcov_counter_array *array = (const struct gcov_counter_array *)(function + 1);
        for (unsigned kind = 0; unit->counter_kinds >> kind; kind++) {
            if (!(unit->counter_kinds >> kind & 1))
                continue;
            const uint64_t *values = (const uint64_t *)follow(&array->values);
            size_t offset = live_offset(values);
            const uint64_t *base =
                counts.exported && offset != SIZE_MAX ? counts.exported + offset / 8 : NULL;
            if (merge)
                merge_counters(merge, kind, values, base, array->count);
            for (uint32_t i = 0; !merge && kind == GCDA_ARCS && i < array->count; i++) {
                uint64_t arc = values[i] - (base ? base[i] : 0);
                largest_arc = arc > largest_arc ? arc : largest_arc;
            }
            array++;
        }
        function = (const struct gcov_function *)array;
    }
}

bool ordinary_start(void) {
    return environment_value("GCOV_PREFIX=") || environment_value("GCOV_PREFIX_STRIP=");
}

int ordinary_write(bool loud) {
    static bool run_was_counted;
    largest_arc = 0;
    for (const struct gcov_descriptor *unit = NULL; (unit = next_unit(unit));)
        walk_unit(NULL, unit);
    int error = 0;
    for (const struct gcov_descriptor *unit = NULL; (unit = next_unit(unit));) {
        const struct gcda_unit file = {
            .path = (const char *)unit + unit->gcda_path,
            .version = unit->gcov_version,
            .stamp = unit->stamp,
            .checksum = unit->checksum,
            .runs = !run_was_counted,
            .largest_arc = (uint32_t)largest_arc,
            .walk = walk_unit,
            .source = unit,
        };
        int failure = gcda_update(&file, loud);
        error = failure ? failure : error;
        // Waiting out one stuck lock is enough.
        if (failure == -EBUSY)
            break;
    }
    run_was_counted = true;
    return error;
}

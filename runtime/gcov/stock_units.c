// Units that kept GCC's own constructors. Their counters are outside the slot, so they are written
// as libgcov writes them: by a clean exit, an exec or a dump.
#include "runtime/gcov/info.h"
#include "runtime/gcov/merge.h"
#include "runtime/libc.h"
#include "runtime/run.h"

NOTE(NOTE_CONTROL, SYMBOL_PREFIX "stock_control - .");

static struct gcov_info *units;
static bool dumped, run_was_counted;

static void merge_absent_function(struct gcda_merge *merge) {
    // Another program may have had the function, and its counts stay.
    const uint32_t *old = merge->old;
    const uint32_t unit = merge->word_length;
    if (merge->old_end - old < 2) {
        sink_u32(merge->sink, GCDA_TAG_FUNCTION);
        sink_u32(merge->sink, 0);
        return;
    }
    do {
        size_t words = 2 + ((int32_t)merge->old[1] < 0 ? 0 : merge->old[1] / unit);
        if (words > (size_t)(merge->old_end - merge->old)) {
            merge->mismatch = true;
            return;
        }
        merge->old += words;
    } while (merge->old_end - merge->old >= 2 && *merge->old != GCDA_TAG_FUNCTION);
    sink_bytes(merge->sink, old, (size_t)(merge->old - old) * sizeof *old);
}

// NULL if the linker took the function from another unit.
static const struct stock_function *function_of(const struct gcov_info *unit, uint32_t index) {
    const struct stock_function *function = unit->functions[index];
    return function && function->unit == unit ? function : NULL;
}

static void merge_unit(struct gcda_merge *merge, const void *source) {
    const struct gcov_info *unit = source;
    for (uint32_t i = 0; i < unit->function_count; i++) {
        const struct stock_function *function = function_of(unit, i);
        if (!function) {
            merge_absent_function(merge);
            continue;
        }
        merge_function(merge, &function->id);
        const struct stock_array *array = function->arrays;
        for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
            if (!unit->mergers[kind])
                continue;
            merge_counters(merge, kind, array->values, array->count, array->values, NULL);
            array++;
        }
    }
}

static void clear_unit(const struct gcov_info *unit) {
    unsigned array_count = 0;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++)
        array_count += unit->mergers[kind] != NULL;
    for (uint32_t i = 0; i < unit->function_count; i++) {
        const struct stock_function *function = function_of(unit, i);
        for (unsigned array = 0; function && array < array_count; array++)
            for (uint32_t n = 0; n < function->arrays[array].count; n++)
                function->arrays[array].values[n] = 0;
    }
}

static uint64_t find_largest_arc(void) {
    uint64_t largest = 0;
    for (const struct gcov_info *unit = units; unit; unit = unit->next) {
        for (uint32_t i = 0; unit->mergers[GCDA_ARCS] && i < unit->function_count; i++) {
            const struct stock_function *function = function_of(unit, i);
            for (uint32_t n = 0; function && n < function->arrays[0].count; n++)
                if (function->arrays[0].values[n] > largest)
                    largest = function->arrays[0].values[n];
        }
    }
    return largest;
}

static void clear(void) {
    for (const struct gcov_info *unit = units; unit; unit = unit->next)
        clear_unit(unit);
    dumped = false;
}

static int write_units(void) {
    uint64_t largest_arc = find_largest_arc();
    int error = 0;
    for (const struct gcov_info *unit = units; unit; unit = unit->next) {
        struct gcda_merge merge = {
            .version = unit->version,
            .stamp = unit->stamp,
            .checksum = unit_checksum(unit),
            .runs = !run_was_counted,
            .largest_arc = (uint32_t)largest_arc,
            .walk = merge_unit,
            .unit = unit,
        };
        error |= gcda_update(&merge, unit->path, true);
    }
    run_was_counted = true;
    return error;
}

int stock_control(enum run_request request) INTERNAL(stock_control);
int stock_control(enum run_request request) {
    if (dumped && request != RUN_RESET)
        return 0;
    int error = request == RUN_RESET ? 0 : write_units();
    clear();
    dumped = request == RUN_DUMP;
    return error;
}

void __gcov_init(struct gcov_info *unit) {
    if (!units)
        on_fork(clear, &units);
    unit->next = units;
    units = unit;
}

void __gcov_exit(void) {
    stock_control(RUN_DUMP);
    forget_fork_handlers(&units);
}

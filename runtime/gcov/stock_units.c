// Units that kept GCC's own constructors. Their counters are outside the slot, so they are written
// as libgcov writes them: by a clean exit, an exec or a dump.
#include "runtime/fork.h"
#include "runtime/gcov/info.h"
#include "runtime/gcov/merge.h"
#include "runtime/run.h"

NOTE(NOTE_CONTROL, SYMBOL_PREFIX "stock_control - .");

static struct gcov_info *units;
static uint64_t largest_arc;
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

enum pass { FIND_LARGEST_ARC, MERGE, CLEAR };

static void walk(const struct gcov_info *unit, enum pass pass, struct gcda_merge *merge) {
    for (uint32_t i = 0; i < unit->function_count; i++) {
        const struct stock_function *function = unit->functions[i];
        if (!function || function->unit != unit) {
            if (pass == MERGE)
                merge_absent_function(merge);
            continue;
        }
        if (pass == MERGE)
            merge_function(merge, &function->id);
        for (unsigned kind = 0, array = 0; kind < KIND_COUNT; kind++) {
            if (!unit->mergers[kind])
                continue;
            uint64_t *values = function->arrays[array].values;
            uint32_t count = function->arrays[array++].count;
            if (pass == MERGE)
                merge_counters(merge, kind, values, count, values, NULL);
            for (uint32_t n = 0; n < count; n++) {
                if (pass == CLEAR)
                    values[n] = 0;
                else if (pass == FIND_LARGEST_ARC && kind == GCDA_ARCS && values[n] > largest_arc)
                    largest_arc = values[n];
            }
        }
    }
}

static void merge_unit(struct gcda_merge *merge, const void *unit) {
    walk(unit, MERGE, merge);
}

static void clear(void) {
    for (const struct gcov_info *unit = units; unit; unit = unit->next)
        walk(unit, CLEAR, NULL);
    dumped = false;
}

static int write_units(void) {
    largest_arc = 0;
    for (const struct gcov_info *unit = units; unit; unit = unit->next)
        walk(unit, FIND_LARGEST_ARC, NULL);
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
        on_fork(clear, true);
    unit->next = units;
    units = unit;
}

void __gcov_exit(void) {
    stock_control(RUN_DUMP);
}

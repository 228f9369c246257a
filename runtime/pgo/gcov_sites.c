// Where GCC's sites are, and the two figures that are kept for each run apart: the order in which
// functions first ran, and the largest count.
#include "runtime/pgo/gcov_sites.h"

#include "format/gcda.h"
#include "runtime/gcov/units.h"
#include "runtime/system.h"

// Exported, so that the modules which share __gcov_indirect_call also share this. The number
// stands for the layout of the tables.
__attribute__((visibility("default"))) struct value_table *__profctl_gcov_value_tables_1;

static size_t arc_count;
static uint64_t *arcs_before; // this run; NULL while they were all 0

typedef void array_visitor(uint64_t *counters, uint32_t count, size_t first, void *context);

// Returns how many counters of this kind the module has. `visit` may be NULL.
static size_t each_array(unsigned kind, array_visitor *visit, void *context) {
    size_t total = 0;
    for (const struct gcov_descriptor *unit = NULL; (unit = next_unit(unit));) {
        unsigned arrays = 0;
        unsigned wanted = 0;
        for (unsigned other = 0; unit->counter_kinds >> other; other++) {
            wanted = other == kind ? arrays : wanted;
            arrays += unit->counter_kinds >> other & 1;
        }
        const struct gcov_function *function = (const struct gcov_function *)(unit + 1);
        for (uint32_t left = unit->counter_kinds >> kind & 1 ? unit->function_count : 0; left;
             left--) {
            const struct gcov_counter_array *all = (const void *)(function + 1);
            if (visit && all[wanted].count)
                visit((uint64_t *)follow(&all[wanted].values), all[wanted].count, total, context);
            total += all[wanted].count;
            function = (const struct gcov_function *)(all + arrays);
        }
    }
    return total;
}

static void cover(uint64_t *counters, uint32_t count, size_t first, void *context) {
    struct value_table *table = context;
    (void)first;
    if (!table->end || (uintptr_t)counters < table->begin)
        table->begin = (uintptr_t)counters;
    if ((uintptr_t)(counters + count) > table->end)
        table->end = (uintptr_t)(counters + count);
}

size_t family_measure_sites(struct value_table *table) {
    arc_count = each_array(GCDA_ARCS, NULL, NULL);
    table->shape.time_count = (uint32_t)each_array(GCDA_TIME, NULL, NULL);
    return (each_array(GCDA_TOPN, cover, table) + each_array(GCDA_INDIRECT_CALL, cover, table)) /
           GCOV_SITE_COUNTERS;
}

struct value_table *table_of(const void *counters) {
    struct value_table *own = table_get();
    if (own && table_covers(own, (uintptr_t)counters))
        return own;
    for (struct value_table *other =
             __atomic_load_n(&__profctl_gcov_value_tables_1, __ATOMIC_ACQUIRE);
         other; other = other->next)
        if (table_covers(other, (uintptr_t)counters))
            return other;
    return own;
}

static void survey(void) {
    table_survey();
    if (!own_table)
        return;
    do
        own_table->next = __profctl_gcov_value_tables_1;
    while (
        !__sync_bool_compare_and_swap(&__profctl_gcov_value_tables_1, own_table->next, own_table));
}

// A function notes its time only in a counter that is 0.
static void set_times_aside(uint64_t *times, uint32_t count, size_t first, void *earliest) {
    for (uint64_t *kept = (uint64_t *)earliest + first; count; count--, times++, kept++) {
        if (*times) {
            *kept = earlier_time(*kept, *times);
            __atomic_signal_fence(__ATOMIC_RELEASE);
            *times = 0;
        }
    }
}

static void measure_arcs(uint64_t *arcs, uint32_t count, size_t first, void *context) {
    uint64_t *largest = context;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t now = arcs[i];
        uint64_t before = arcs_before ? arcs_before[first + i] : 0;
        if (now > before && now - before > *largest)
            *largest = now - before;
        if (arcs_before && now != before)
            arcs_before[first + i] = now;
    }
}

// Returns the largest growth of an arc since the last call.
static uint64_t largest_new_arc(void) {
    if (!arcs_before)
        arcs_before = map_memory(NULL, arc_count * sizeof *arcs_before, MAP_PRIVATE, -1, 0);
    uint64_t largest = 0;
    each_array(GCDA_ARCS, measure_arcs, &largest);
    return largest;
}

static void start(bool forked) {
    if (!table_start(forked) || (!forked && module.state->started <= 1))
        return;
    each_array(GCDA_TIME, set_times_aside,
               (char *)own_table->area + value_times_offset(&own_table->shape));
    largest_new_arc();
}

static void save(void) {
    if (table_save())
        own_table->area->largest_arcs += largest_new_arc();
}

struct value_hooks value_hooks = {
    .survey = survey,
    .write_area = table_write,
    .start = start,
    .save = save,
    .reset = table_reset,
    .merge_counters = merge_values,
};

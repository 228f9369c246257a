// Where GCC's sites are, and the two figures that are kept for each run apart: the order in which
// functions first ran, and the largest count.
#include "runtime/pgo/gcov_sites.h"

#include "format/gcda.h"
#include "runtime/gcov/units.h"
#include "runtime/system.h"

// Exported, so that the modules which share __gcov_indirect_call also share this. The number
// stands for the layout of the tables.
__attribute__((visibility("default"))) struct value_table *__profctl_gcov_value_tables_1;

// Units that kept GCC's constructors cannot be counted in advance, but have no slot to fill.
enum { SITES_WITHOUT_DESCRIPTORS = 1 << 18 };

static size_t arc_count;
static uint64_t *arcs_before; // this run; NULL while they were all 0

typedef void array_visitor(uint64_t *counters, uint32_t count, size_t first, void *context);

// Returns how many counters of this kind the module has. `visit` may be NULL.
static size_t each_array(unsigned kind, array_visitor *visit, void *context) {
    size_t total = 0;
    for (const struct gcov_descriptor *unit = NULL; (unit = next_unit(unit));) {
        const struct gcov_function *function = first_function(unit);
        for (uint32_t i = 0; i < unit->function_count; i++) {
            const struct gcov_counter_array *array = array_of(unit, function, kind);
            if (!array)
                break;
            if (visit && array->count)
                visit((uint64_t *)follow(&array->values), array->count, total, context);
            total += array->count;
            function = next_function(unit, function);
        }
    }
    return total;
}

static void cover(uint64_t *counters, uint32_t count, size_t first, void *context) {
    (void)first;
    sites_cover(context, (uintptr_t)counters, (uintptr_t)(counters + count));
}

void family_measure_sites(struct sites *sites) {
    arc_count = each_array(GCDA_ARCS, NULL, NULL);
    sites->time_count = (uint32_t)each_array(GCDA_TIME, NULL, NULL);
    size_t counters =
        each_array(GCDA_TOPN, cover, sites) + each_array(GCDA_INDIRECT_CALL, cover, sites);
    sites->count = next_unit(NULL) ? counters / GCOV_SITE_COUNTERS : SITES_WITHOUT_DESCRIPTORS;
}

struct value_table *table_of(const void *counters) {
    struct value_table *own = table_get();
    if (!own || table_covers(own, (uintptr_t)counters))
        return own;
    for (struct value_table *other =
             __atomic_load_n(&__profctl_gcov_value_tables_1, __ATOMIC_ACQUIRE);
         other; other = other->next)
        if (table_covers(other, (uintptr_t)counters))
            return other;
    return own;
}

static void prepare(void) {
    table_prepare();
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
    .prepare = prepare,
    .write_area = table_write,
    .start = start,
    .save = save,
    .reset = table_reset,
    .merge_counters = merge_values,
};

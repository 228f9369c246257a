// The functions and variables that -fprofile-values makes code use. They are the same in GCC 11
// to 16.
#include "runtime/pgo/gcov_sites.h"

// Defines NAME and NAME_atomic from NAME_body, whose last parameter says which it is.
#define PROFILER(name, parameters, ...)                                                            \
    void __gcov_##name parameters {                                                                \
        name##_body(__VA_ARGS__, false);                                                           \
    }                                                                                              \
    void __gcov_##name##_atomic parameters {                                                       \
        name##_body(__VA_ARGS__, true);                                                            \
    }
#define BODY __attribute__((always_inline)) static inline void

BODY add(uint64_t *counter, uint64_t amount, bool atomic) {
    if (atomic)
        __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
    else
        *counter += amount;
}

// One counter for each step, then one for values above and one for those below.
BODY interval_profiler_body(uint64_t *counters, int64_t value, int start, unsigned steps,
                            bool atomic) {
    int64_t step = (int64_t)((uint64_t)value - start);
    add(&counters[step < 0 ? steps + 1 : step < steps ? step : steps], 1, atomic);
}
PROFILER(interval_profiler, (uint64_t *counters, int64_t value, int start, unsigned steps),
         counters, value, start, steps)

BODY pow2_profiler_body(uint64_t *counters, uint64_t value, bool atomic) {
    add(&counters[value && !(value & (value - 1))], 1, atomic);
}
PROFILER(pow2_profiler, (uint64_t *counters, uint64_t value), counters, value)

BODY average_profiler_body(uint64_t *counters, uint64_t value, bool atomic) {
    add(&counters[0], value, atomic);
    add(&counters[1], 1, atomic);
}
PROFILER(average_profiler, (uint64_t *counters, uint64_t value), counters, value)

BODY ior_profiler_body(uint64_t *counter, uint64_t value, bool atomic) {
    if (atomic)
        __atomic_fetch_or(counter, value, __ATOMIC_RELAXED);
    else
        *counter |= value;
}
PROFILER(ior_profiler, (uint64_t *counter, uint64_t value), counter, value)

static void topn_values_profiler_body(uint64_t *total, uint64_t value, bool atomic) {
    bool is_first = !*total;
    add(total, 1, atomic);
    struct value_table *table = table_of(total);
    if (!table)
        return;
    uint64_t site = table_position(table, (uintptr_t)total);
    // A unit that kept GCC's constructors is reset by clearing its counters, and nothing else.
    if (is_first && !table_covers(table, (uintptr_t)total))
        for (struct value_node *node = NULL; (node = table_next(table, site, node));)
            node->count = 0;
    const struct value_event event = {site, value, 1, GCOV_VALUE_LIMIT, atomic, false, false};
    table_add(table, &event);
}
PROFILER(topn_values_profiler, (uint64_t *total, uint64_t value), total, value)

// The caller fills it in, and the callee, perhaps in another module, counts itself there.
__attribute__((visibility("default"))) __thread struct {
    void *callee;
    uint64_t *site;
} __gcov_indirect_call;

BODY indirect_call_profiler_v4_body(uint64_t callee_id, void *callee, bool atomic) {
    bool is_callee = __gcov_indirect_call.callee == callee;
    __gcov_indirect_call.callee = NULL;
    if (is_callee)
        topn_values_profiler_body(__gcov_indirect_call.site, callee_id, atomic);
}
PROFILER(indirect_call_profiler_v4, (uint64_t callee_id, void *callee), callee_id, callee)

// Each function notes this, plus one, when it first runs.
uint64_t __gcov_time_profiler_counter;

// Units refer to these only to say which kinds of counter they have.
void __gcov_merge_topn(void) {}
void __gcov_merge_time_profile(void) {}

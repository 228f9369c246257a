// Walks the functions and counters of a GCC unit's descriptor.
#ifndef PROFCTL_RUNTIME_GCOV_UNITS_H
#define PROFCTL_RUNTIME_GCOV_UNITS_H

#include "format/gcda.h"
#include "runtime/module.h"

// Passes over those that have only witnesses.
static inline const struct gcov_descriptor *next_unit(const struct gcov_descriptor *unit) {
    const struct descriptor *next = (const struct descriptor *)unit;
    do
        next = next_descriptor(next);
    while (next && next->flags & DESCRIPTOR_PROBE);
    return (const struct gcov_descriptor *)next;
}

// Each function is followed by one array for each of the unit's kinds of counter.
static inline unsigned kinds_before(const struct gcov_descriptor *unit, unsigned kind) {
    unsigned count = 0;
    for (uint32_t kinds = unit->counter_kinds & ((1U << kind) - 1); kinds; kinds >>= 1)
        count += kinds & 1;
    return count;
}

static inline const struct gcov_function *first_function(const struct gcov_descriptor *unit) {
    return (const struct gcov_function *)(unit + 1);
}

static inline const struct gcov_function *next_function(const struct gcov_descriptor *unit,
                                                        const struct gcov_function *function) {
    const struct gcov_counter_array *arrays = (const struct gcov_counter_array *)(function + 1);
    return (const struct gcov_function *)(arrays + kinds_before(unit, GCDA_KIND_COUNT));
}

// NULL if the unit has no counters of this kind.
static inline const struct gcov_counter_array *
array_of(const struct gcov_descriptor *unit, const struct gcov_function *function, unsigned kind) {
    const struct gcov_counter_array *arrays = (const struct gcov_counter_array *)(function + 1);
    return unit->counter_kinds >> kind & 1 ? arrays + kinds_before(unit, kind) : NULL;
}

#endif

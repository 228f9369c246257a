// What the value profilers of GCC share with the code that saves their results.
#ifndef PROFCTL_RUNTIME_PGO_GCOV_SITES_H
#define PROFCTL_RUNTIME_PGO_GCOV_SITES_H

#include "runtime/pgo/table.h"

// The table of the module that holds these counters; NULL if this module has none.
struct value_table *table_of(const void *counters) INTERNAL(table_of);

// value_hooks.merge_counters.
bool merge_values(struct gcda_merge *merge, unsigned kind, const uint64_t *values, uint32_t count)
    INTERNAL(merge_values);

#endif

// Writes a unit's .gcda as the sum of this process's counts and the file that is there already.
#ifndef PROFCTL_RUNTIME_GCOV_MERGE_H
#define PROFCTL_RUNTIME_GCOV_MERGE_H

#include "format/gcda.h"
#include "runtime/linkage.h"

struct gcda_merge;

struct gcda_unit {
    const char *path;
    uint32_t version, stamp, checksum;
    uint32_t runs, largest_arc; // to add to the summary
    // Calls merge_function and merge_counters for all of the unit, perhaps more than once.
    void (*walk)(struct gcda_merge *merge, const void *source);
    const void *source;
};

// Applies GCOV_PREFIX. A stale or damaged file is replaced. Reports a failure if `loud`.
int gcda_update(const struct gcda_unit *unit, bool loud) INTERNAL(gcda_update);

struct gcda_merge {
    struct sink *sink;
    uint32_t version;
    const uint32_t *old, *old_end;
    bool has_old; // for this function
    bool mismatch;
};

void merge_function(struct gcda_merge *merge, const struct gcov_function *function)
    INTERNAL(merge_function);
// `base`, which may be NULL, is taken off the values.
void merge_counters(struct gcda_merge *merge, unsigned kind, const uint64_t *values,
                    const uint64_t *base, uint32_t count) INTERNAL(merge_counters);
// The old file's next word; 0 if there is none.
uint32_t merge_read(struct gcda_merge *merge) INTERNAL(merge_read);

#endif

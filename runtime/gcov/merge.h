// Writes a unit's .gcda as the sum of this process's counts and the file that is there already.
#ifndef PROFCTL_RUNTIME_GCOV_MERGE_H
#define PROFCTL_RUNTIME_GCOV_MERGE_H

#include "format/gcda.h"
#include "runtime/linkage.h"

struct gcda_merge {
    // The caller describes the unit:
    uint32_t version, stamp, checksum;
    uint32_t runs, largest_arc; // to add to the summary
    // Calls merge_function and merge_counters for all of it, perhaps more than once.
    void (*walk)(struct gcda_merge *merge, const void *unit);
    const void *unit;

    struct sink *sink;
    uint32_t word_length; // what a word adds to a record's length
    const uint32_t *old, *old_end;
    bool has_old; // for this function
    bool mismatch;
};

// Applies GCOV_PREFIX. A stale or damaged file is replaced. Reports a failure if `loud`.
int gcda_update(struct gcda_merge *merge, const char *path, bool loud) INTERNAL(gcda_update);

void merge_function(struct gcda_merge *merge, const struct gcov_function *function)
    INTERNAL(merge_function);
// Writes `values` less `base`, which may be NULL. They are the counters at `live`, or a copy.
void merge_counters(struct gcda_merge *merge, unsigned kind, const uint64_t *live, uint32_t count,
                    const uint64_t *values, const uint64_t *base) INTERNAL(merge_counters);
// The old file's next word; 0 if there is none.
uint32_t merge_read(struct gcda_merge *merge) INTERNAL(merge_read);

// NULL if unset.
const char *gcda_prefix(void) INTERNAL(gcda_prefix);
const char *gcda_prefix_strip(void) INTERNAL(gcda_prefix_strip);

#endif

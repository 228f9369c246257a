// Value profiles in an ordinary .gcda, merged with the file that is there as libgcov would.
#include "runtime/counts.h"
#include "runtime/gcov/merge.h"
#include "runtime/pgo/gcov_sites.h"

static uint64_t old_counter(struct gcda_merge *merge) {
    uint64_t low = merge_read(merge);
    return low | (uint64_t)merge_read(merge) << 32;
}

// Reads the head of the old array, and tells whether any counters follow.
static bool open_old_array(struct gcda_merge *merge, unsigned kind) {
    uint32_t tag = merge_read(merge);
    merge->mismatch |= merge->has_old && tag != GCDA_TAG_COUNTERS + kind * GCDA_TAG_KIND_STEP;
    return (int32_t)merge_read(merge) > 0;
}

static void merge_times(struct gcda_merge *merge, const uint64_t *times, uint32_t count) {
    bool has_old = open_old_array(merge, GCDA_TIME);
    gcda_write_counters(merge->sink, merge->version, GCDA_TIME, (int32_t)count);
    for (uint32_t i = 0; i < count; i++)
        gcda_write_counter(merge->sink, earlier_time(times[i], has_old ? old_counter(merge) : 0));
}

// Static, since the runtime may be called on a small stack.
static struct {
    uint64_t total;
    uint32_t size;
    struct value_node nodes[GCOV_VALUE_LIMIT];
} site;

static bool add_value(uint64_t value, uint64_t count) {
    return value_merge(SLOT_FAMILY_GCOV, site.nodes, &site.size, GCOV_VALUE_LIMIT, value, count);
}

static void gather_site(struct gcda_merge *merge, const uint64_t *total, bool has_old) {
    size_t offset = live_offset(total);
    site.total = *total - (counts.exported && offset != SIZE_MAX ? counts.exported[offset / 8] : 0);
    site.size = 0;
    struct value_table *table = site.total ? table_of(total) : NULL;
    for (const struct value_node *node = NULL;
         table && (node = table_next(table, table_position(table, (uintptr_t)total), node));)
        add_value(node->value, node->count);
    if (!has_old)
        return;
    uint64_t old_total = old_counter(merge);
    bool was_full = (int64_t)old_total < 0;
    site.total += was_full ? -old_total : old_total;
    for (uint64_t left = old_counter(merge); left && !merge->mismatch; left--) {
        uint64_t value = old_counter(merge);
        was_full |= !add_value(value, old_counter(merge));
    }
    if (was_full)
        site.total = -site.total;
}

// Each site is its total, the number of its values, and a value and count for each.
static void merge_sites(struct gcda_merge *merge, unsigned kind, const uint64_t *counters,
                        uint32_t count) {
    bool has_old = open_old_array(merge, kind);
    const uint32_t *old = merge->old;
    uint32_t values = 0;
    for (uint32_t i = 0; i < count; i += GCOV_SITE_COUNTERS) {
        gather_site(merge, counters + i, has_old);
        values += site.size;
    }
    merge->old = old;
    gcda_write_counters(merge->sink, merge->version, kind,
                        (int32_t)(2 * (count / GCOV_SITE_COUNTERS + values)));
    for (uint32_t i = 0; i < count; i += GCOV_SITE_COUNTERS) {
        gather_site(merge, counters + i, has_old);
        // Other threads may have added values since the length was written.
        uint32_t size = site.size > values || i + GCOV_SITE_COUNTERS >= count ? values : site.size;
        values -= size;
        gcda_write_counter(merge->sink, site.total);
        gcda_write_counter(merge->sink, size);
        for (uint32_t n = 0; n < size; n++) {
            gcda_write_counter(merge->sink, n < site.size ? site.nodes[n].value : 0);
            gcda_write_counter(merge->sink, n < site.size ? site.nodes[n].count : 0);
        }
    }
}

bool merge_values(struct gcda_merge *merge, unsigned kind, const uint64_t *values, uint32_t count) {
    if (kind == GCDA_TIME)
        merge_times(merge, values, count);
    else if (kind == GCDA_TOPN || kind == GCDA_INDIRECT_CALL)
        merge_sites(merge, kind, values, count);
    else
        return false;
    return true;
}

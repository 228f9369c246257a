#include "cli/coverage/tally.h"

#include "cli/base/text.h"

void tally_add(struct tally *tally, struct tally_key key, size_t first, const uint64_t *values,
               size_t count, enum tally_merge merge) {
    void **place = map_place(&tally->values, &key, sizeof key);
    struct tally_values *total = *place;
    size_t old_count = total ? total->count : 0, needed = first + count;
    if (!total || needed > old_count) {
        *place = total = xrealloc(total, sizeof *total + needed * sizeof *values);
        memset(total->values + old_count, 0, (needed - old_count) * sizeof *values);
        total->count = needed;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t *value = &total->values[first + i];
        if (merge == TALLY_OR)
            *value |= values[i];
        else if (__builtin_add_overflow(*value, values[i], value))
            *value = UINT64_MAX;
    }
}

const struct tally_values *tally_find(const struct tally *tally, struct tally_key key) {
    return map_get(&tally->values, &key, sizeof key);
}

void tally_free(struct tally *tally) {
    map_free(&tally->values, free);
}

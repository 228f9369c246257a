#include "cli/results/tally.h"

#include "cli/base/text.h"
#include "format/gcda.h"

enum tally_merge tally_merge_of_kind(uint64_t kind) {
    if (kind >= TALLY_BITMAP || gcda_kind_is_bits(kind))
        return TALLY_OR;
    return kind == GCDA_TIME ? TALLY_EARLIEST : TALLY_SUM;
}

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
        else if (merge == TALLY_EARLIEST)
            *value = values[i] && (!*value || values[i] < *value) ? values[i] : *value;
        else if (__builtin_add_overflow(*value, values[i], value))
            *value = UINT64_MAX;
    }
}

void tally_absorb(struct tally *into, struct tally *from) {
    if (!into->values.count) {
        struct tally empty = *into;
        *into = *from;
        *from = empty;
    }
    ARRAY_EACH (entry, &from->values) {
        struct tally_key key;
        memcpy(&key, entry->key, sizeof key);
        struct tally_values *part = entry->value;
        tally_add(into, key, 0, part->values, part->count, tally_merge_of_kind(key.kind));
        free(part);
    }
    map_free(&from->values, NULL);
}

const struct tally_values *tally_find(const struct tally *tally, struct tally_key key) {
    return map_get(&tally->values, &key, sizeof key);
}

void tally_free(struct tally *tally) {
    map_free(&tally->values, free);
}

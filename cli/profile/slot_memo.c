#include "cli/profile/slot_memo.h"

#include "cli/base/text.h"

struct finding {
    uint64_t layout;
    uint32_t unit_flags;
    size_t unit_count;
    uint64_t units[];
};

uint64_t slot_memo_key(const struct slot *slot) {
    if (slot->header.family == SLOT_FAMILY_FIRMWARE || slot->state.flags & SLOT_WRITTEN_AT_EXIT)
        return 0;
    struct slot_extent section = slot->header.descriptors;
    uint64_t key = hash_word(hash_word(slot->layout, slot->header.family), section.size);
    ARRAY_EACH (region, &slot->regions)
        key = hash_word(key, region->size);
    uint64_t words[2048];
    for (uint64_t at = 0; at < section.size; at += sizeof words) {
        size_t size = section.size - at < sizeof words ? section.size - at : sizeof words;
        size_t count = (size + sizeof *words - 1) / sizeof *words;
        words[count - 1] = 0;
        if (!window_read(slot->file, section.offset + at, words, size, NULL))
            return 0;
        for (size_t i = 0; i < count; i++)
            key = hash_word(key, words[i]);
    }
    return key;
}

bool slot_memo_recall(struct slot_memo *memo, uint64_t key, struct slot *slot) {
    pthread_mutex_lock(&memo->lock);
    const struct finding *found = map_get(&memo->findings, &key, sizeof key);
    pthread_mutex_unlock(&memo->lock);
    if (!found)
        return false;
    slot->layout = found->layout;
    slot->unit_flags = found->unit_flags;
    for (size_t i = 0; i < found->unit_count; i++)
        ARRAY_ADD(&slot->units, found->units[i]);
    return true;
}

void slot_memo_add(struct slot_memo *memo, uint64_t key, const struct slot *slot) {
    pthread_mutex_lock(&memo->lock);
    void **place = map_place(&memo->findings, &key, sizeof key);
    if (!*place) {
        struct finding *found = xmalloc(sizeof *found + slot->units.count * sizeof *found->units);
        *found = (struct finding){slot->layout, slot->unit_flags, slot->units.count};
        for (size_t i = 0; i < slot->units.count; i++)
            found->units[i] = slot->units.items[i];
        *place = found;
    }
    pthread_mutex_unlock(&memo->lock);
}

void slot_memo_free(struct slot_memo *memo) {
    map_free(&memo->findings, free);
}

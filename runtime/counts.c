#include "runtime/counts.h"
#include "runtime/values.h"

struct counts counts;

// Storing only what differs leaves untouched pages clean.
static void update(uint64_t *word, uint64_t value) {
    if (*word != value && !is_slot_state(word))
        *word = value;
}

bool counts_are_zero(void) {
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        const uint64_t *live = (const uint64_t *)region.begin;
        for (size_t i = 0; i < region.size / 8; i++)
            if (live[i] && !is_slot_state(&live[i]))
                return false;
    }
    return true;
}

void counts_save(uint64_t *snapshot) {
    struct region region;
    for (region.begin = NULL; snapshot && next_region(&region);) {
        const uint64_t *live = (const uint64_t *)region.begin;
        for (size_t i = 0; i < region.size / 8; i++)
            update(snapshot++, is_slot_state(&live[i]) ? 0 : live[i]);
    }
}

void counts_restore(const uint64_t *snapshot) {
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        uint64_t *live = (uint64_t *)region.begin;
        for (size_t i = 0; i < region.size / 8; i++)
            update(&live[i], snapshot ? *snapshot++ : 0);
    }
}

void counts_add(const uint64_t *snapshot) {
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        uint64_t *live = (uint64_t *)region.begin;
        for (size_t i = 0; i < region.size / 8; i++)
            update(&live[i], live[i] + *snapshot++);
    }
}

#ifdef __clang__
STAND_IN void llvm_clear_byte_counters(void) {}
#endif

void counts_reset(void) {
    counts.dumped = false;
    if (counts.mixed || counts.sharing) {
        // Other processes' counts must stay, and so then do this one's.
        __atomic_fetch_or(&module.state->flags, SLOT_SHARED, __ATOMIC_RELAXED);
        return;
    }
    if (module.values && module.values->reset)
        module.values->reset();
#ifdef __clang__
    if (module.byte_counters) {
        llvm_clear_byte_counters();
        return;
    }
#endif
    counts_restore(counts.kept);
    counts_save(counts.origin);
    counts.exported = counts.origin;
}

#include "runtime/counts.h"
#include "runtime/llvm/records.h"
#include "runtime/values.h"

struct counts counts;

void counts_apply(enum counts_action action, uint64_t *snapshot) {
    for (struct region region = {0}; next_region(&region);) {
        uint64_t *live = (uint64_t *)region.begin;
        for (size_t i = region.offset / 8; i < (region.offset + region.size) / 8; i++, live++) {
            uint64_t saved = snapshot ? snapshot[i] : 0;
            uint64_t now = *live;
            // Storing only what differs leaves untouched pages clean.
            if (is_slot_state(live) || saved == (action == COUNTS_ADD ? 0 : now))
                continue;
            if (action != COUNTS_SAVE)
                *live = action == COUNTS_ADD ? now + saved : saved;
            else if (snapshot)
                snapshot[i] = now;
        }
    }
}

#ifdef __clang__
static void clear_byte_counters(void) {
    for (const struct profraw_record *record = NULL; (record = next_record(record));)
        for (uint32_t i = 0; i < record->counter_count; i++)
            ((uint8_t *)record + record->counters)[i] = 0xff;
}
#endif

void counts_reset(void) {
    module_survey();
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
        clear_byte_counters();
        return;
    }
#endif
    counts_apply(COUNTS_RESTORE, counts.kept);
    counts_apply(COUNTS_SAVE, counts.origin);
    counts.exported = counts.origin;
}

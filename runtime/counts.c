#include "runtime/counts.h"
#include "runtime/values.h"

#ifdef __clang__
#include "runtime/llvm/records.h"
#endif

struct counts counts;

OUT_OF_LINE bool counts_apply(enum counts_action action, uint64_t *snapshot) {
    bool differed = false;
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        uint64_t *end = (uint64_t *)(region.begin + region.size);
        for (uint64_t *live = (uint64_t *)region.begin; live < end; live++) {
            uint64_t now = *live;
            uint64_t saved = snapshot ? *snapshot++ : 0;
            if (action == COUNTS_ADD)
                saved += now;
            // Storing only what differs leaves untouched pages clean.
            if (saved == now || is_slot_state(live))
                continue;
            differed = true;
            if (action != COUNTS_SAVE)
                *live = saved;
            else if (snapshot)
                snapshot[-1] = now;
        }
    }
    return differed;
}

#ifdef __clang__
static void clear_byte_counters(void) {
    for (const struct profraw_record *record = NULL; (record = next_record(record));)
        for (uint32_t i = 0; i < record->counter_count; i++)
            ((uint8_t *)record + record->counters)[i] = 0xff;
}
#endif

void counts_reset(void) {
    struct counts *own = IN_REGISTER(counts);
    own->dumped = false;
    if (own->mixed || own->sharing) {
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
    counts_apply(COUNTS_RESTORE, own->kept);
    counts_apply(COUNTS_SAVE, own->origin);
    own->exported = own->origin;
}

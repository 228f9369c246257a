// This process's share of the live counts, which may sit on top of earlier runs'.
//
// A snapshot has one word for each word of the regions; NULL stands for all zeros.
#ifndef PROFCTL_RUNTIME_COUNTS_H
#define PROFCTL_RUNTIME_COUNTS_H

#include "runtime/module.h"

struct counts {
    uint64_t *origin;         // at the start of the run, or at the last reset
    uint64_t *kept;           // at the last dump, or else the origin: what a reset goes back to
    const uint64_t *exported; // one of those two: what the ordinary profile need not be given
    uint64_t *frozen;         // what is being written, while other threads go on counting
    bool mixed;               // the share is unknown, for want of a snapshot
    bool sharing;             // another process owns the slot
    bool dumped;              // so nothing more goes to the ordinary profile until a reset
};
extern struct counts counts INTERNAL(counts);

// Whether nothing has been counted. A slot that was just mapped may have earlier runs' counts.
bool counts_are_zero(void) INTERNAL(counts_are_zero);
// Saving to NULL does nothing.
void counts_save(uint64_t *snapshot) INTERNAL(counts_save);
void counts_restore(const uint64_t *snapshot) INTERNAL(counts_restore);
void counts_add(const uint64_t *snapshot) INTERNAL(counts_add);

// The module must have been described.
void counts_reset(void) INTERNAL(counts_reset);

static inline bool is_slot_state(const void *address) {
    return (uintptr_t)address - (uintptr_t)module.state < sizeof *module.state;
}

#endif

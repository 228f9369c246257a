// What slot_open found in the descriptors of earlier slots. Under --per-test a module has a slot
// for each test, all with the same descriptors, and hashing those costs far less than reading them.
#ifndef PROFCTL_CLI_PROFILE_SLOT_MEMO_H
#define PROFCTL_CLI_PROFILE_SLOT_MEMO_H

#include "cli/base/map.h"
#include "cli/profile/slot_reader.h"

#include <pthread.h>

// Starts as SLOT_MEMO_START. Threads may share it.
struct slot_memo {
    struct map findings;
    pthread_mutex_t lock;
};
#define SLOT_MEMO_START {.lock = PTHREAD_MUTEX_INITIALIZER}

// Of all that the check of a slot's units depends on, or 0 if that includes its counts.
uint64_t slot_memo_key(const struct slot *slot);
// Fills in the slot's units, their flags and its layout, if they are known.
bool slot_memo_recall(struct slot_memo *memo, uint64_t key, struct slot *slot);
void slot_memo_add(struct slot_memo *memo, uint64_t key, const struct slot *slot);
void slot_memo_free(struct slot_memo *memo);

#endif

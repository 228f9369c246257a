// Finds or makes the file that this module's counters are mapped onto.
#ifndef PROFCTL_RUNTIME_SLOT_H
#define PROFCTL_RUNTIME_SLOT_H

#include "runtime/claim.h"

// Comes first in each run. Returns whether every region starts and ends on a page boundary.
bool slot_prepare(bool forked) INTERNAL(slot_prepare);

// Maps a slot that no other process counts in; a new one if `fresh`. What the regions held is
// gone, and after a failure they may be on any slot of this module.
bool slot_claim(bool fresh) INTERNAL(slot_claim);

// For a run that is not mapped: writes its counts to a slot of its own, a new one if `first`.
// Reports a failure as a loss.
int slot_write(bool first, bool finished) INTERNAL(slot_write);

// Gives back the memory of long paths, before a library is unloaded.
void slot_release(void) INTERNAL(slot_release);

#endif

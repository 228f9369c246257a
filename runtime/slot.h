// Finds, makes and claims the file that this module's counters are mapped onto.
#ifndef PROFCTL_RUNTIME_SLOT_H
#define PROFCTL_RUNTIME_SLOT_H

#include "runtime/module.h"
#include "runtime/path.h"

// In the counter section, so it is the mapped slot's once there is one.
extern struct slot_state slot_state INTERNAL(slot_state);
// Of the slot last tried.
extern struct path slot_path INTERNAL(slot_path);

// Comes first in each run. Returns whether every region starts and ends on a page boundary.
bool slot_prepare(bool forked) INTERNAL(slot_prepare);

// Maps a slot that no other process counts in; a new one if `fresh`. What the regions held is
// gone, and after a failure they may be on any slot of this module.
bool slot_claim(bool fresh) INTERNAL(slot_claim);

// Puts the regions on private, zeroed memory.
void slot_detach(void) INTERNAL(slot_detach);

// For a run that is not mapped: writes its counts to a slot of its own, a new one if `first`.
int slot_write(bool first, bool finished) INTERNAL(slot_write);

#endif

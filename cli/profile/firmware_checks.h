// What slot_open checks of counts that no hook of ours looked after: they may come from RAM that
// nobody cleared, over a line that loses bytes.
#ifndef PROFCTL_CLI_PROFILE_FIRMWARE_CHECKS_H
#define PROFCTL_CLI_PROFILE_FIRMWARE_CHECKS_H

#include "cli/profile/slot_reader.h"

// Verifies the size and the checksum. A target has no random numbers and does not know which image
// it runs, so this also sets the slot's id from its contents.
bool check_firmware_journal(struct slot *slot, struct error *error);

bool firmware_counters_are_inside(const struct slot *slot, const struct unit_descriptor *unit);

// Fails if the unit's guard or witnesses have values that its code never stores. Both must be known
// to lie inside the slot.
bool check_memory_was_cleared(const struct slot *slot, const struct unit_descriptor *unit,
                              struct error *error);

#endif

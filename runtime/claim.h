// Maps a slot over this module's counters, and makes sure that no other process counts in it.
//
// A claim must end with its process, even after SIGKILL, and must hold no descriptor. On most file
// systems an flock does both, since the mapping keeps it alive. On the others the slot holds its
// owner's process id, and is free once that process is gone.
#ifndef PROFCTL_RUNTIME_CLAIM_H
#define PROFCTL_RUNTIME_CLAIM_H

#include "runtime/image.h"

// In the counter section, so it is the mapped slot's once there is one.
extern struct slot_state slot_state INTERNAL(slot_state);

// Notes in the state of a slot that is about to be written how it is claimed, and takes any lock.
void claim_choose_method(int file, struct slot_state *state) INTERNAL(claim_choose_method);

// `image` tells where the regions are in the file, and its state who this process is. What the
// regions held is gone, and after NOT_FREE they may be on this file.
enum claim { CLAIMED, NOT_FREE, CANNOT_MAP };
enum claim claim_file(int file, const struct image *image, bool is_new) INTERNAL(claim_file);

// Puts the regions on private, zeroed memory.
void detach_regions(void) INTERNAL(detach_regions);

// 0 if unknown.
uint64_t pid_namespace(void) INTERNAL(pid_namespace);

#endif

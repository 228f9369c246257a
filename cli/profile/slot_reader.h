// Reads a slot (format/slot.h) of either family and byte order. Its owner may be counting in it all
// the while: nothing here writes to it, maps it or waits for it.
#ifndef PROFCTL_CLI_PROFILE_SLOT_READER_H
#define PROFCTL_CLI_PROFILE_SLOT_READER_H

#include "cli/base/array.h"
#include "cli/profile/descriptor_reader.h"
#include "cli/profile/profraw_reader.h"

enum { SLOT_REGION_LIMIT = 1 << 20, SLOT_TEXT_LIMIT = 1 << 16 };

// Integers are in the host's byte order.
struct slot {
    struct window file;
    bool big_endian;
    struct slot_header header;
    struct slot_state state;
    struct profraw profile;            // of a clang slot
    ARRAY(struct slot_region) regions; // sorted by position
    ARRAY(uint64_t) units;             // their ids, in link order
    uint32_t unit_flags;               // of all descriptors together
    char *module_path;
    char *build_id;  // in hex, or NULL
    uint64_t layout; // slots that share it have the same counters in the same places
};

enum profile_kind {
    PROFILE_UNKNOWN,
    PROFILE_SLOT,
    PROFILE_RAW,
    PROFILE_RAW_COPY, // an ordinary profile whose counts are in a slot too
    PROFILE_GCDA,
};

// By the first bytes, and for a raw profile by what follows its records. Fails on an I/O error.
bool profile_kind_of(struct window file, enum profile_kind *kind, struct error *error);

// Whether gcov_unit_open reads this descriptor of the slot.
static inline bool slot_unit_is_gcov(const struct slot *slot, const struct unit_descriptor *unit) {
    return slot->header.family != SLOT_FAMILY_LLVM &&
           !(unit->flags & (DESCRIPTOR_CLANG | DESCRIPTOR_PROBE));
}

// Checks all but the counts themselves. The slot is to be freed even after a failure.
bool slot_open(struct window file, struct slot *slot, struct error *error);
// The same, and quicker for many slots of one module. `memo` may be NULL.
struct slot_memo;
bool slot_open_among(struct slot_memo *memo, struct window file, struct slot *slot,
                     struct error *error);
void slot_free(struct slot *slot);

bool slot_visit_units(const struct slot *slot, descriptor_visitor *visit, void *context,
                      struct error *error);
// Where the `size` bytes at a descriptor's position are in the file. It cannot fail for those that
// slot_open has checked: witnesses, and a journal's counters.
bool slot_locate(const struct slot *slot, int64_t position, uint64_t size, uint64_t *offset);

// How runs ended. An empty one is a marker: a module with no counters.
struct runs {
    uint64_t clean, empty, cut_short, lost, running;
};

// Looks whether the owner is alive, unless the slot is a copy from elsewhere.
struct runs slot_runs(const struct slot *slot, bool is_copy);

#endif

// This module's instrumentation in memory: its descriptors and the regions that hold its counts.
// Freestanding, like counts.h and image.h.
#ifndef PROFCTL_RUNTIME_MODULE_H
#define PROFCTL_RUNTIME_MODULE_H

#include "format/sink.h"
#include "format/slot.h"
#include "runtime/linkage.h"

struct value_hooks;

struct module {
    uint64_t identity;    // 0 until module_describe
    size_t live_size;     // of all regions
    size_t counters_size; // of those before the bitmap
    size_t region_count;
    uintptr_t region_bits; // the OR of their addresses and sizes
    const char *descriptors;
    size_t descriptors_size;
    const char *results_dir; // that it was built with, or NULL
    const void *build_id;    // set before module_describe, if at all
    size_t build_id_size;
    bool has_counters;
    bool has_only_witnesses; // so it has no ordinary profile
    bool has_named_sections;
    bool has_bits;      // some counts do not merge by addition, so runs cannot be told apart
    bool byte_counters; // clang's single-byte coverage, which starts at 0xff
    // Among the counters, but no count. NULL in a freestanding program.
    struct slot_state *state;
    const struct value_hooks *values; // likewise
    void *value_area;                 // format/values.h; whole pages, or none
    size_t value_area_size;
};
extern struct module module INTERNAL(module);

// Fills in `module`, once.
void module_describe(void) INTERNAL(module_describe);

const char *descriptor_section(size_t *size) INTERNAL(descriptor_section);
// The descriptor after this one; the first after NULL; NULL after the last.
const struct descriptor *next_descriptor(const struct descriptor *unit) INTERNAL(next_descriptor);

static inline char *follow(const relative_pointer *pointer) {
    return (char *)pointer + *pointer;
}

// The regions are the counter section, the parts of sections that section= named, and clang's
// bitmap. Start with `begin` NULL, and call until false. Clearing the rest could call memset.
struct region {
    char *begin;
    size_t size;   // a multiple of 8
    size_t offset; // the size of the regions before it
    const struct descriptor *last_unit;
    bool is_bitmap;
};
bool next_region(struct region *region) INTERNAL(next_region);

// Where an address lies among the regions, or SIZE_MAX.
size_t live_offset(const void *address) INTERNAL(live_offset);

// Whether its slot is a raw profile, and not a journal.
static inline bool slot_is_raw_profile(void) {
    return FOR_CLANG && !module.has_only_witnesses;
}

// llvm/profile.c has these. The first adds what only clang's sections tell.
#define RAW_PROFILE_MEMBER SYMBOL_PREFIX "raw_profile_member"
void llvm_describe_module(void) INTERNAL(llvm_describe_module);
void llvm_clear_byte_counters(void) INTERNAL(llvm_clear_byte_counters);

#endif

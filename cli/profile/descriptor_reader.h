// Reads a section of unit descriptors (format/descriptor.h), from a binary or from a slot.
#ifndef PROFCTL_CLI_PROFILE_DESCRIPTOR_READER_H
#define PROFCTL_CLI_PROFILE_DESCRIPTOR_READER_H

#include "cli/base/window.h"
#include "format/firmware.h"
#include "format/gcda.h"

enum { DESCRIPTOR_SIZE_LIMIT = 64 << 20 };

// Positions count from the start of the section, as in format/slot.h.
struct unit_descriptor {
    struct span bytes;
    bool big_endian;
    int64_t position;
    uint64_t id;
    uint32_t flags, witness_count;
    bool has_hook; // in an object, that waits for a relocation
    int64_t witnesses;
    const char *results_dir; // NULL if it has none
};

// The descriptor lives until the visitor returns.
typedef bool descriptor_visitor(const struct unit_descriptor *unit, void *context,
                                struct error *error);

// Visits the one that starts at `offset`, as if the section began at position `base`.
bool descriptor_visit_at(struct window section, bool big_endian, uint64_t offset, int64_t base,
                         descriptor_visitor *visit, void *context, struct error *error);
bool descriptors_visit(struct window section, bool big_endian, descriptor_visitor *visit,
                       void *context, struct error *error);

// The rest of a descriptor of GCC's, into which it points.
struct gcov_unit {
    const char *gcda_path;
    uint32_t version, stamp, checksum, counter_kinds, function_count;
    const struct unit_descriptor *descriptor;
    struct cursor functions;
};

struct gcov_unit_function {
    uint32_t ident, line_checksum, cfg_checksum;
    struct {
        int64_t position;
        uint32_t count;
    } counters[GCDA_KIND_COUNT]; // none for the kinds that the unit lacks
};

// False if the descriptor is malformed, or has only witnesses. Otherwise gcov_unit_next yields
// function_count functions.
bool gcov_unit_open(const struct unit_descriptor *descriptor, struct gcov_unit *unit);
bool gcov_unit_next(struct gcov_unit *unit, struct gcov_unit_function *function);

struct llvm_unit_function {
    uint64_t key;
    int64_t counters; // their position
};

// False past the last function of a descriptor of clang's.
bool llvm_unit_function(const struct unit_descriptor *descriptor, size_t index,
                        struct llvm_unit_function *function);

// The rest of a firmware's descriptor (format/firmware.h). Each is false past the last one.
struct live_range {
    int64_t position;
    uint32_t size;
};

struct firmware_function {
    uint64_t key, hash;
    struct live_range counters, bitmap;
};

bool firmware_unit_block(const struct unit_descriptor *descriptor, size_t index,
                         struct live_range *block);
// Only with DESCRIPTOR_CLANG.
bool firmware_unit_function(const struct unit_descriptor *descriptor, size_t index,
                            struct firmware_function *function);
int64_t firmware_unit_stamp(const struct unit_descriptor *descriptor);

#endif

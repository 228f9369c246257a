// Reads raw LLVM profiles of any word size and byte order, in constant memory.
#ifndef PROFCTL_CLI_PROFILE_PROFRAW_READER_H
#define PROFCTL_CLI_PROFILE_PROFRAW_READER_H

#include "cli/base/window.h"
#include "format/profraw.h"
#include "format/slot.h"

#define PROFRAW_SIZE_LIMIT SLOT_SIZE_LIMIT

// The count is that of the profiles in one file.
enum { PROFRAW_ID_LIMIT = 64, PROFRAW_COUNT_LIMIT = 1 << 16 };

// One of the profiles in a file. Extents are bytes of that file.
struct profraw {
    struct window file;
    bool big_endian;
    unsigned word_size, version;
    uint64_t fields[PROFRAW_FIELD_COUNT];
    struct slot_extent whole, binary_ids, records, padding, counters, bitmap, values;
    uint8_t binary_id[PROFRAW_ID_LIMIT]; // the first
    size_t binary_id_size;
    bool has_values;
    uint64_t layout; // a hash of which function's counters are where in the file
    uint64_t next;   // where the following profile starts, or the size of the file
};

// Whether the file starts like a raw profile.
bool profraw_has_magic(struct span start);

// Checks the whole structure of the profile at `offset`.
bool profraw_open(struct window file, uint64_t offset, struct profraw *profile,
                  struct error *error);

bool profraw_is_marker(const struct profraw *profile);
// 8, or 1 for the counters of single-byte coverage.
unsigned profraw_counter_size(const struct profraw *profile);

struct profraw_function {
    uint64_t key, hash;
    struct slot_extent counters, bitmap;
    uint64_t address;        // in the process that wrote the record; 0 if it was never taken
    uint16_t value_sites[3]; // of each kind
    bool has_values;
};

typedef void profraw_visitor(const struct profraw_function *function, void *context);

bool profraw_visit(const struct profraw *profile, profraw_visitor *visit, void *context,
                   struct error *error);

#endif

// LLVM's raw profile format, versions 8 to 11, and its empty marker. Freestanding: the runtime uses
// it.
//
// A profile is the header, binary ids, data records, padding, counters, padding, bitmap, padding,
// uniform counters, padding, names, padding to 8 bytes, and value data for each record that has
// value sites. A file may hold several profiles, one after the other.
//
// Version 9 added the bitmap, 10 the vtables, and 11 the uniform counters, which only GPU code has.
#ifndef PROFCTL_FORMAT_PROFRAW_H
#define PROFCTL_FORMAT_PROFRAW_H

#include "format/compilers.h"
#include "format/sink.h"

#define PROFRAW_OLDEST RAW_VERSION_OF_CLANG(OLDEST_CLANG)
#define PROFRAW_NEWEST RAW_VERSION_OF_CLANG(NEWEST_CLANG)

#define PROFRAW_MAGIC_64 UINT64_C(0xff6c70726f667281)
#define PROFRAW_MAGIC_32 UINT64_C(0xff6c70726f665281)

// The upper half of the version holds flags.
#define PROFRAW_IR (UINT64_C(1) << 56)
#define PROFRAW_CONTEXT_SENSITIVE (UINT64_C(1) << 57)
#define PROFRAW_BYTE_COUNTERS (UINT64_C(1) << 60) // one byte each: 0 if reached, else 0xff

// The only binary id of an empty marker.
#define PROFRAW_MARKER_ID "profctl:no-counters"

// Starts the padding before the counters in an ordinary profile whose counts are in a slot too.
// Eight bytes that stand for the writing process follow it.
#define PROFRAW_COPY_MAGIC "profcopy"

// The header's fields, in their order. profraw_has_field says which a version has.
enum profraw_field {
    PROFRAW_MAGIC,
    PROFRAW_VERSION,
    PROFRAW_BINARY_IDS_SIZE,
    PROFRAW_RECORD_COUNT,
    PROFRAW_PADDING_BEFORE_COUNTERS,
    PROFRAW_COUNTER_COUNT,
    PROFRAW_PADDING_AFTER_COUNTERS,
    PROFRAW_BITMAP_SIZE,
    PROFRAW_PADDING_AFTER_BITMAP,
    PROFRAW_UNIFORM_COUNT,
    PROFRAW_PADDING_AFTER_UNIFORM,
    PROFRAW_UNIFORM_DELTA,
    PROFRAW_NAMES_SIZE,
    // Record N's counters are at this offset among the counters, modulo the word size:
    // its pointer - (COUNTERS_DELTA - N * the size of a record). Likewise for its bitmap.
    PROFRAW_COUNTERS_DELTA,
    PROFRAW_BITMAP_DELTA,
    PROFRAW_NAMES_DELTA,
    PROFRAW_VTABLE_COUNT,
    PROFRAW_VTABLE_NAMES_SIZE,
    PROFRAW_LAST_VALUE_KIND,
    PROFRAW_FIELD_COUNT,
};

static inline bool profraw_has_field(uint32_t version, unsigned field) {
    const unsigned since_9 =
        1U << PROFRAW_BITMAP_SIZE | 1U << PROFRAW_PADDING_AFTER_BITMAP | 1U << PROFRAW_BITMAP_DELTA;
    const unsigned since_10 = 1U << PROFRAW_VTABLE_COUNT | 1U << PROFRAW_VTABLE_NAMES_SIZE;
    const unsigned since_11 = 1U << PROFRAW_UNIFORM_COUNT | 1U << PROFRAW_PADDING_AFTER_UNIFORM |
                              1U << PROFRAW_UNIFORM_DELTA;
    unsigned absent =
        (version < 9 ? since_9 : 0) | (version < 10 ? since_10 : 0) | (version < 11 ? since_11 : 0);
    return !(absent >> field & 1);
}

static inline unsigned profraw_header_size(uint32_t version) {
    return version >= 11 ? 152 : version == 10 ? 128 : version == 9 ? 112 : 88;
}

static inline unsigned profraw_value_kinds(uint32_t version) {
    return version >= 10 ? 3 : 2;
}

// A data record is padded to 8 bytes, and has:
//
//     u64   name MD5, structural hash
//     word  counters, uniform counters (since 11), bitmap (since 9), function, values
//     u32   counter count
//     u16   sites for each value kind, then padding or a GPU's wave size (since 10)
//     u32   bitmap size (since 9)
static inline unsigned profraw_record_words(uint32_t version) {
    return 3 + (version >= 9) + (version >= 11);
}

enum { PROFRAW_LARGEST_RECORD = 72 };

static inline unsigned profraw_record_size(uint32_t version, unsigned word_size) {
    unsigned tail = version >= 10 ? 16 : version == 9 ? 12 : 8;
    return (16 + profraw_record_words(version) * word_size + tail + 7) & ~7U;
}

// 0 if it is not known.
static inline unsigned profraw_version_of_clang(unsigned major) {
    return RAW_VERSION_OF_CLANG(major);
}

static inline void profraw_write_header(struct sink *sink,
                                        const uint64_t fields[PROFRAW_FIELD_COUNT]) {
    for (unsigned field = 0; field < PROFRAW_FIELD_COUNT; field++)
        if (profraw_has_field((uint32_t)fields[PROFRAW_VERSION], field))
            sink_u64(sink, fields[field]);
}

static inline size_t profraw_binary_id_size(size_t id_size) {
    return id_size ? 8 + ((id_size + 7) & ~(size_t)7) : 0;
}

static inline void profraw_write_binary_id(struct sink *sink, const void *id, size_t size) {
    if (size) {
        sink_u64(sink, size);
        sink_bytes(sink, id, size);
        sink_align(sink, 8);
    }
}

// The version has no flags, which would change the kind of whatever the marker is merged with.
static inline void profraw_write_marker(struct sink *sink, uint32_t version) {
    const size_t id_size = sizeof PROFRAW_MARKER_ID - 1;
    const uint64_t fields[PROFRAW_FIELD_COUNT] = {
        [PROFRAW_MAGIC] = PROFRAW_MAGIC_64,
        [PROFRAW_VERSION] = version,
        [PROFRAW_BINARY_IDS_SIZE] = profraw_binary_id_size(id_size),
        [PROFRAW_LAST_VALUE_KIND] = profraw_value_kinds(version) - 1,
    };
    profraw_write_header(sink, fields);
    profraw_write_binary_id(sink, PROFRAW_MARKER_ID, id_size);
}

#endif

// GCC's .gcda format, for GCC 11 to 16, and its empty marker. Freestanding: the runtime uses it.
//
// A file is gcda_write_start, then for each function gcda_write_function and one
// gcda_write_counters for each kind that the unit has, then gcda_write_end.
#ifndef PROFCTL_FORMAT_GCDA_H
#define PROFCTL_FORMAT_GCDA_H

#include "format/sink.h"

enum {
    GCDA_MAGIC = 0x67636461,
    GCNO_MAGIC = 0x67636e6f,
    GCDA_TAG_FUNCTION = 0x01000000,
    GCDA_TAG_COUNTERS = 0x01a10000, // plus the kind times GCDA_TAG_KIND_STEP
    GCDA_TAG_KIND_STEP = 0x20000,
    GCDA_MARKER_STAMP = 0x656d7074, // tells an empty marker from a file that was cut short
};
#define GCDA_TAG_SUMMARY 0xa1000000U

enum gcda_kind {
    GCDA_ARCS,
    GCDA_INTERVAL,
    GCDA_POW2,
    GCDA_TOPN,
    GCDA_INDIRECT_CALL,
    GCDA_AVERAGE,
    GCDA_IOR,
    GCDA_TIME,
    GCDA_CONDITIONS, // GCC 14 and later
    GCDA_PATHS,      // GCC 15 and later
    GCDA_KIND_COUNT,
};

// Counters of these kinds are sets of bits, which merge by OR.
static inline bool gcda_kind_is_bits(unsigned kind) {
    return kind == GCDA_IOR || kind >= GCDA_CONDITIONS;
}

// GCC 12.2 has the version "B22*".
static inline unsigned gcda_major(uint32_t version) {
    return ((version >> 24) - 'A') * 10 + (version >> 16 & 0xff) - '0';
}

// Record lengths are in words before GCC 12, and in bytes since.
static inline uint32_t gcda_length(uint32_t version, uint32_t words) {
    return gcda_major(version) < 12 ? words : words * 4;
}

static inline void gcda_write_header(struct sink *sink, uint32_t magic, uint32_t version,
                                     uint32_t stamp, uint32_t checksum) {
    sink_u32(sink, magic);
    sink_u32(sink, version);
    sink_u32(sink, stamp);
    if (gcda_major(version) >= 12)
        sink_u32(sink, checksum);
}

// `sum_max` is the sum, over the runs, of the largest arc counter in the whole module.
static inline void gcda_write_start(struct sink *sink, uint32_t version, uint32_t stamp,
                                    uint32_t checksum, uint32_t runs, uint32_t sum_max) {
    gcda_write_header(sink, GCDA_MAGIC, version, stamp, checksum);
    sink_u32(sink, GCDA_TAG_SUMMARY);
    sink_u32(sink, gcda_length(version, 2));
    sink_u32(sink, runs);
    sink_u32(sink, sum_max);
}

static inline void gcda_write_function(struct sink *sink, uint32_t version, uint32_t ident,
                                       uint32_t line_checksum, uint32_t cfg_checksum) {
    sink_u32(sink, GCDA_TAG_FUNCTION);
    sink_u32(sink, gcda_length(version, 3));
    sink_u32(sink, ident);
    sink_u32(sink, line_checksum);
    sink_u32(sink, cfg_checksum);
}

// To be followed by `count` calls of gcda_write_counter. A negative count stands for that many
// zeros, with nothing following.
static inline void gcda_write_counters(struct sink *sink, uint32_t version, unsigned kind,
                                       int32_t count) {
    sink_u32(sink, GCDA_TAG_COUNTERS + kind * GCDA_TAG_KIND_STEP);
    sink_u32(sink, gcda_length(version, (uint32_t)count * 2));
}

static inline void gcda_write_counter(struct sink *sink, uint64_t value) {
    sink_u32(sink, (uint32_t)value);
    sink_u32(sink, (uint32_t)(value >> 32));
}

static inline void gcda_write_end(struct sink *sink) {
    sink_u32(sink, 0);
}

static inline void gcda_write_marker(struct sink *sink, uint32_t version) {
    gcda_write_header(sink, GCDA_MAGIC, version, GCDA_MARKER_STAMP, 0);
}

// The .gcno that gcov needs beside a marker.
static inline void gcda_write_marker_notes(struct sink *sink, uint32_t version) {
    gcda_write_header(sink, GCNO_MAGIC, version, GCDA_MARKER_STAMP, 0);
    sink_u32(sink, gcda_length(version, 1));
    sink_bytes(sink, "/\0\0", 4); // the compiler's working directory
    sink_u32(sink, 1);            // it can tell which blocks did not run
    // gcov and lcov warn of notes with no function. They leave out one that is marked artificial.
    sink_u32(sink, GCDA_TAG_FUNCTION);
    sink_u32(sink, gcda_length(version, 14));
    sink_bytes(sink, NULL, 12); // its ident and checksums
    sink_u32(sink, gcda_length(version, 1));
    sink_bytes(sink, "_\0\0", 4);
    sink_u32(sink, 1); // artificial
    sink_u32(sink, gcda_length(version, 3));
    sink_bytes(sink, "/dev/null\0\0", 12);
    sink_bytes(sink, NULL, 16); // where it starts and ends
}

#endif

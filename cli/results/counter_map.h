// Where a module's counters are in each of its profiles, and which function of which unit each
// belongs to. It is worked out once, from the first profile.
//
// A profile is a flat run of numbers, and a report needs them by function. A map may say:
//
//     3 counters at byte 4096: unit 9f2c, function parse        1 at byte 4120: unit 9f2c, main
//
// All profiles of a module have one layout, so summing 1,000 of them parses only one.
#ifndef PROFCTL_CLI_RESULTS_COUNTER_MAP_H
#define PROFCTL_CLI_RESULTS_COUNTER_MAP_H

#include "cli/results/build_index.h"
#include "cli/results/tally.h"

enum cell {
    CELL_WORD,
    CELL_WORD_PAIR, // two 32-bit words, the low one first
    CELL_BYTE,
    CELL_INVERTED_BYTE, // 0 once reached
};

struct counter_array {
    struct tally_key key;
    uint64_t offset, count;
    enum cell cell;
};

// Starts as all zeros.
struct counter_map {
    ARRAY_FIELDS(struct counter_array); // sorted by offset
    bool big_endian;
};

// `build_index` is needed only for stock profiles.
bool counter_map_make(const struct module *module, const struct build_index *build_index,
                      struct counter_map *map, struct error *error);

// Whether a slot's counters of this kind of GCC's are counts, and not pointers into a dead process.
static inline bool gcda_kind_is_flat(unsigned kind) {
    return kind != GCDA_TOPN && kind != GCDA_INDIRECT_CALL;
}

#endif

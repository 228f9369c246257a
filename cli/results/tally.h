// Counts summed in memory over any number of runs, by unit and function. The readers of slots and
// profiles fill a tally; the evaluators turn it into lines.
#ifndef PROFCTL_CLI_RESULTS_TALLY_H
#define PROFCTL_CLI_RESULTS_TALLY_H

#include "cli/base/map.h"

// Values below TALLY_BITMAP are GCC's counter kinds; 0 is also clang's counters.
enum { TALLY_COUNTERS = 0, TALLY_BITMAP = 100, TALLY_WITNESSES = 101 };

struct tally_key {
    uint64_t unit;     // the id of its record
    uint64_t function; // GCC: the ident. clang: the name's MD5. Witnesses: 0
    uint64_t hash;     // GCC: the CFG checksum. clang: the structural hash. Witnesses: 0
    uint64_t kind;
};

// For bitmaps and witnesses, each value is one byte of the original.
struct tally_values {
    size_t count;
    uint64_t values[];
};

// Starts as all zeros. A clang function that several units of one module share (an inline function
// or a template) has its counts under just one of those units.
struct tally {
    struct map values; // struct tally_key to struct tally_values
};

static inline uint64_t saturating_sum(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

// TALLY_EARLIEST keeps the least value that is not 0.
enum tally_merge { TALLY_SUM, TALLY_OR, TALLY_EARLIEST };

enum tally_merge tally_merge_of_kind(uint64_t kind);

// Merges `count` values into the key's array from position `first` on, which grows to fit. Sums
// saturate.
void tally_add(struct tally *tally, struct tally_key key, size_t first, const uint64_t *values,
               size_t count, enum tally_merge merge);
// Merges all of `from` into `into`, and leaves `from` empty.
void tally_absorb(struct tally *into, struct tally *from);
// NULL stands for all zeros, and so do the values past the end of an array.
const struct tally_values *tally_find(const struct tally *tally, struct tally_key key);
void tally_free(struct tally *tally);

#endif

// clang's coverage mapping: which stretch of source each counter, or sum of counters, stands for.
//
//     int abs(int n) {      region 1:16 to 5:2     counter 0
//         if (n < 0)
//             return -n;    region 3:9 to 3:18     counter 1
//         return n;         region 4:5 to 4:13     the expression counter 0 - counter 1
//     }
//
// A macro that the function uses has a view of its own, with regions in the macro's definition.
#ifndef PROFCTL_FORMAT_MAPPING_H
#define PROFCTL_FORMAT_MAPPING_H

#include "format/bytes.h"

// As LLVM names them, which is one more than the number it stores. 7 adds MC/DC.
enum { MAPPING_OLDEST_VERSION = 6, MAPPING_NEWEST_VERSION = 7 };

enum { MAPPING_LINE_LIMIT = 1 << 25 };

// A count: 0 for none, or else a tag in the two low bits and an index above them.
typedef uint32_t mapping_term;
enum { TERM_ZERO, TERM_COUNTER, TERM_DIFFERENCE, TERM_SUM };

// A line in the upper half and a column in the lower, so that places compare as numbers.
typedef uint64_t source_place;

static inline source_place place_at(uint32_t line, uint32_t column) {
    return (uint64_t)line << 32 | column;
}

static inline uint32_t place_line(source_place place) {
    return (uint32_t)(place >> 32);
}

// The first five have LLVM's order, which breaks ties between regions of the same extent.
enum region_kind {
    REGION_CODE,
    REGION_EXPANSION, // of a macro or an #include; has the count of what it expands to
    REGION_SKIPPED,   // comments, blank lines and what the preprocessor left out
    REGION_GAP,       // between two statements; has the count of the second
    REGION_BRANCH,
    REGION_DECISION,  // MC/DC: a whole boolean expression
    REGION_CONDITION, // MC/DC: a branch that is part of a decision
};

enum { MAPPING_NONE = -1 };

struct region {
    enum region_kind kind;
    uint32_t view;
    source_place start, end; // the end is exclusive
    mapping_term count, false_count;
    union {
        uint32_t expanded_view;
        struct {
            uint32_t bitmap_end; // in bits; under clang 18, the start in bytes instead
            uint32_t condition_count;
        } decision;
        struct {
            int32_t id, next[2]; // what follows false and true, or MAPPING_NONE
        } condition;
    };
};

// View 0 is the function's own text. Each expansion has another.
struct view {
    uint32_t file;
    int32_t site; // the region that expands to it, or MAPPING_NONE
    uint32_t first_region, region_count;
    uint32_t first_line, last_line; // 0 if it has no code
};

struct mapping {
    struct view *views;
    struct region *regions;
    mapping_term (*expressions)[2];
    uint32_t *evaluation_order; // of the expressions: operands first
    size_t view_count, region_count, expression_count;
    struct span body; // the encoded bytes after the file numbers
};

// Decodes the mapping of one function. Returns what is wrong, or NULL. No input makes it or
// mapping_evaluate use more than a small multiple of that input's size.
const char *mapping_decode(struct span bytes, size_t file_count, struct mapping *mapping);
// Appends the mapping, with the file numbers that its views have now.
void mapping_encode(const struct mapping *mapping, struct buffer *out);
void mapping_free(struct mapping *mapping);

static inline bool region_covers_lines(const struct region *region) {
    return region->kind <= REGION_GAP;
}

// The expansion in the function's own text that a region comes from, or else the region itself.
const struct region *mapping_site(const struct mapping *mapping, const struct region *region);

// Values for the terms of one mapping. Arithmetic wraps, and counters past the end are 0.
struct term_values {
    const uint64_t *counters;
    size_t counter_count;
    uint64_t (*operands)[2]; // of each expression; the caller frees it
};

struct term_values mapping_evaluate(const struct mapping *mapping, const uint64_t *counters,
                                    size_t counter_count);
uint64_t term_value(const struct term_values *values, mapping_term term);

#endif

// The notes in a clang unit's record: what the pass knows beyond clang's own mapping. They are a
// header, then entries in the order of their functions, all little-endian 32-bit words.
#ifndef PROFCTL_FORMAT_MAPPING_NOTES_H
#define PROFCTL_FORMAT_MAPPING_NOTES_H

#include "format/bytes.h"

#define MAPPING_NOTES_VERSION 1

enum note_kind {
    // Lines `line` to `value` of the record's file `subject`: a selected macro that the function
    // expands, or the inside of a nested function that has no counters.
    NOTE_SHOW,
    NOTE_HIDE,
    // In hit mode, what tells whether control reached the mapping's region `subject`, from `line`
    // up to the line of that region's next entry. Of entries for the same line, one is enough.
    NOTE_WITNESS, // the unit's witness `value`
    NOTE_COUNTER, // the function's counter `value`
    NOTE_NEVER,
    NOTE_KIND_COUNT,
};

struct note {
    uint32_t function; // its position in the record
    enum note_kind kind;
    uint32_t subject, line, value;
};

struct mapping_notes {
    uint32_t mapping_version;
    struct note *items;
    size_t count;
};

void mapping_notes_encode(const struct mapping_notes *notes, struct buffer *out);
// Returns what is wrong, or NULL. The caller frees the items.
const char *mapping_notes_decode(struct span bytes, struct mapping_notes *notes);

#endif

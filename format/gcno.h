// A reader of GCC's .gcno notes, for GCC 8 to 16: a header, then tagged entries. Those that follow
// a GCNO_FUNCTION describe that function. Strings point into the notes.
#ifndef PROFCTL_FORMAT_GCNO_H
#define PROFCTL_FORMAT_GCNO_H

#include "format/bytes.h"
#include "format/compilers.h"

enum gcno_tag {
    GCNO_FUNCTION = 0x01000000,
    GCNO_BLOCKS = 0x01410000,     // their number; 0 is the entry and 1 the exit
    GCNO_ARCS = 0x01430000,       // a block, then pairs of destination and flags
    GCNO_LINES = 0x01450000,      // a block, then what gcno_next_line reads
    GCNO_CONDITIONS = 0x01470000, // pairs of block and number of terms
};

enum { GCNO_ARC_DERIVED = 1, GCNO_ARC_FAKE = 2 };

struct gcno {
    struct cursor in; // `failed` once the notes proved to be malformed
    uint32_t version, stamp;
};

struct gcno_entry {
    uint32_t tag;
    struct cursor body;
};

struct gcno_function {
    uint32_t ident, cfg_checksum;
    const char *name, *file;
    bool artificial;
    uint32_t first_line, last_line;
};

enum gcno_status { GCNO_OK, GCNO_MALFORMED, GCNO_UNKNOWN_VERSION };

enum gcno_status gcno_open(struct gcno *notes, struct span bytes);

// False at the end. A failed read of the previous entry's body, in `entry`, fails the notes.
bool gcno_next(struct gcno *notes, struct gcno_entry *entry);

struct gcno_function gcno_read_function(const struct gcno *notes, struct cursor *body);

// Yields either a line, or line 0 and the file of the lines that follow. False at the end.
bool gcno_next_line(const struct gcno *notes, struct cursor *body, uint32_t *line,
                    const char **file);

#endif

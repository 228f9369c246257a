// Which lines and branches control reached, in hit mode. This joins the facts in unit records
// (format/facts.h) with the pieces of the source (cli/source/pieces.h), and knows no compiler.
//
//     3   if (n > 0)         facts: reached, and the condition was only ever false
//     4       log(n,         fact: the call was not made
//     5           "big");    no fact, but a token of the same piece: not reached either
//     6   TRACE();           no code at all, but control passed it on the way to line 7
//     7   return n;          fact: reached
//
// Each compiled form of a function is joined by itself, and a line gets the best of their answers.
#ifndef PROFCTL_CLI_REACH_REACH_H
#define PROFCTL_CLI_REACH_REACH_H

#include "cli/base/error.h"
#include "cli/base/map.h"
#include "cli/results/tally.h"
#include "cli/source/pieces.h"
#include "format/record.h"

// A later one outranks an earlier one.
enum reach {
    REACH_NONE,   // nothing is known, or nothing is there
    REACH_ABSENT, // the compiler emitted no such code
    REACH_NO,
    REACH_UNKNOWN,
    REACH_YES,
};

struct branch {
    uint32_t line;
    uint32_t group, index; // its condition or switch, and its place there; in the source's order
    bool is_taken;
};

// The flags of a test that is no condition by itself.
enum {
    PIECE_HAS_NO_BRANCHES = PIECE_IS_COMPOUND | PIECE_IS_UNWRITTEN | PIECE_IS_TRUE | PIECE_IS_FALSE
};

// The group of the branches of a condition or a switch: twice the number of its first token, or one
// more. The index of a label's branch is the number of its first token.
uint32_t branch_group(const struct pieces *pieces, const struct piece *piece);

struct reached_file {
    ARRAY(uint8_t) lines; // an enum reach for each, from line 0
    struct map branches;  // from its group and index to a struct branch
    bool lacks_branches;  // the compiler gave no columns, and a line has several conditions
};

// Starts with only the callback and its context set.
struct reach_reader {
    // Where the text of a record's file is now, for the caller to free. Sets whether its lines are
    // wanted.
    char *(*locate)(const char *path, bool *is_wanted, const void *context);
    const void *context;
    bool keeps_sources; // parsed, for another call; else each goes after its last unit
    struct map sources;
};

// Fills `files`, from a record's path to its struct reached_file. A file that has changed since it
// was compiled, or cannot be read, is left out.
bool reach_evaluate(struct reach_reader *reader, const struct record *units, size_t unit_count,
                    const struct tally *tally, struct map *files, struct error *error);
void reach_reader_free(struct reach_reader *reader);
void reached_files_free(struct map *files);

// `file` may be NULL.
static inline enum reach reach_of_line(const struct reached_file *file, uint32_t number) {
    return file && number < file->lines.count ? (enum reach)file->lines.items[number] : REACH_NONE;
}

#endif

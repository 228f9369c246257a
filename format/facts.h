// The facts of a unit built with witnesses: all that its compiler knows about which place in the
// source each witness speaks for. Both plugins write this one shape. For
//
//     3   if (n > 0)
//     4       log(n);
//
// a table may say: 3:5 was reached if witness 0 is set; the condition at 3:9 was true if 1 is set
// and false if 2 is; the call at 4:9 was made if 1 is set, and returned if 3 is.
//
// A fact names a point. Where statements begin and end is for cli/source to say.
#ifndef PROFCTL_FORMAT_FACTS_H
#define PROFCTL_FORMAT_FACTS_H

#include "format/bytes.h"

// What the first proof shows, then the second.
enum fact_kind {
    // Entered. Lies at the last token of a function, and in frame 0 starts the facts of one of its
    // compiled forms.
    FACT_ENTRY,
    FACT_REACH,  // reached
    FACT_CALL,   // made; returned
    FACT_BRANCH, // the condition was true; false
    FACT_LABEL,  // a case or default label was reached; jumped to
    // The macro that is named here was expanded. The next fact lies in its definition, and has the
    // frame of this expansion.
    FACT_EXPANSION,
    FACT_DEFINITION, // if it is vague, it stands alone: a vague use may name this macro
    FACT_SKIPPED,    // the compiler saw no token from this line to the line `column`
    FACT_KIND_COUNT,
};

enum {
    // Of any fact.
    FACT_IN_ARGUMENT = 1 << 4, // of a macro
    // It lies somewhere in the macro use or initializer that starts here. Only its name, or its
    // order among its like, tells where.
    FACT_VAGUE = 1 << 5,

    // Of an entry. With FACT_IS_START, it lies at the name, because the end is not known.
    FACT_LISTS_SKIPPED = 1 << 8, // the facts list all lines of the function that were skipped
    FACT_IS_WRITTEN = 1 << 10,   // it is no static initializer or implicit member

    // Of a place that was reached.
    FACT_IS_START = 1 << 3,      // the name of the function; comes right after the entry
    FACT_JUMP = 1 << 6,          // only by a jump, which may be the compiler's own
    FACT_IS_STATEMENT = 1 << 11, // it speaks for the whole statement, wherever in that it lies

    // Of a call: there is no proof that it returned, because nothing needs one.
    FACT_OPEN = 1 << 7,

    // Of a definition: its lines are selected. Others only show the way to those, or to arguments.
    FACT_SELECTED = 1 << 9,

    // Of a branch. With either of the first two, its place is that of the statement or operator
    // that tests the condition. Otherwise it lies in the condition.
    FACT_TESTS_FIRST = 1 << 0,    // an if, a loop, a ?:, or the left side of && or ||
    FACT_TESTS_SECOND = 1 << 1,   // the right side
    FACT_ONWARD = 1 << 2,         // the first proof is of the way to the code written next
    FACT_MAY_BE_INSIDE = 1 << 12, // its place counts only if no better one is known
    FACT_IN_ARM = 1 << 13,        // its place is in the arm of ?: that the first proof leads to
    FACT_IS_BARE = 1 << 14,       // the first proof is of its being true without any leading `!`
    // The compiler has its operator as ||. If that is not what was written, it has negated both
    // sides, as in turning `!(a && b)` into `!a || !b`.
    FACT_IN_ANY = 1 << 15,
    FACT_IF_CHOICE = 1 << 16,  // it counts only if its place is that of a ?:
    FACT_IN_OPERAND = 1 << 17, // it counts only if its place is in an operand of && or ||
};

// It holds if any of these witnesses is set. With none, the compiler emitted no such code.
struct proof {
    uint32_t first, count; // in the table's `witnesses`
};

struct fact {
    enum fact_kind kind;
    uint32_t flags;
    uint32_t frame;  // 0 for the function's own text, else the expansion whose definition holds it
    uint32_t file;   // of the record
    uint32_t line;   // as #line has it
    uint32_t column; // in bytes from 1; 0 if only the line is known
    // A vague call: its callee, unqualified. A ?: whose arms may have been swapped: a variable in
    // the arm that the first proof leads to. Else "".
    const char *name;
    struct proof proofs[2];
};

struct facts {
    struct fact *items;
    uint32_t *witnesses;
    size_t count, witness_count;
};

// `witnesses` is the array that the fact's proofs index. A NULL name stands for "".
void fact_encode(const struct fact *fact, const uint32_t *witnesses, struct buffer *out);
// Reads any number of encoded facts. They point into `bytes`. False if those are malformed.
bool facts_decode(struct span bytes, size_t file_count, struct facts *facts);
void facts_free(struct facts *facts);

#endif

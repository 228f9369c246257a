// The pieces of a source file: what control can reach. docs/reports.md has the rules.
//
// A parser finds them without expanding macros or knowing types, so it also works on code that no
// compiler emitted. Where it guesses wrong, the compiler's facts overrule it. In
//
//     if (n > 0 &&          IF: TEST: ALL: TEST `n > 0`, TEST `ready()`
//         ready())
//         return n;             JUMP
//
// each token belongs to the innermost piece around it.
#ifndef PROFCTL_CLI_SOURCE_PIECES_H
#define PROFCTL_CLI_SOURCE_PIECES_H

#include "cli/source/source.h"

// With their children. A statement's are the pieces of its expression.
enum piece_kind {
    PIECE_INERT,      // does nothing at run time
    PIECE_FUNCTION,   // its own tokens are the heading; member initializers, then the body
    PIECE_DEFINITION, // of a macro; statements
    PIECE_ARGUMENT,   // of a macro; statements
    PIECE_BLOCK,      // statements
    PIECE_STATEMENT,  // an expression, a declaration or an initializer
    PIECE_JUMP,       // return, goto or throw
    PIECE_BREAK,
    PIECE_CONTINUE,
    PIECE_IF,      // any initializer, a test, one or two arms
    PIECE_LOOP,    // any initializer, a test, any step, the body
    PIECE_DO,      // the body, a test
    PIECE_SWITCH,  // any initializer, a test, the body
    PIECE_LABEL,   // case or default
    PIECE_TARGET,  // of a goto
    PIECE_TRY,     // the body, handlers
    PIECE_HANDLER, // the body
    PIECE_GUARD, // a macro that stands before a statement, as in FOR_EACH(x) {...}: that statement
    // From here on, the parts of expressions.
    PIECE_TEST,   // a condition. If it is made of && or ||, that is its one child
    PIECE_ALL,    // &&; tests
    PIECE_ANY,    // ||; tests
    PIECE_CHOICE, // ?:; a test, two arms
    PIECE_ARM,
    PIECE_CALL, // or the use of a macro, or a cast
};

enum {
    PIECE_IS_ROOT = 1 << 0,     // control does not come to it from the piece around it
    PIECE_MAY_BE_IDLE = 1 << 1, // such as `T x;`, which is code only if a compiler says so
    PIECE_HAS_CALL = 1 << 2,    // or what looks like one, here or in a child
    PIECE_IS_LATE = 1 << 3,     // a call that starts on a later line than its statement
    PIECE_IS_LAMBDA = 1 << 4,
    PIECE_OPTS_OUT = 1 << 5,     // a function with an attribute that keeps instrumentation out
    PIECE_IS_COMPOUND = 1 << 6,  // a test that is made of && or ||
    PIECE_IS_NEGATED = 1 << 7,   // a compound test that is all under a `!`
    PIECE_IS_UNWRITTEN = 1 << 8, // a test that is no condition: of a switch or a range
    PIECE_IS_TRUE = 1 << 9,      // a test that is a literal, or empty
    PIECE_IS_FALSE = 1 << 10,
    PIECE_IS_DEFAULT = 1 << 11, // a label
    PIECE_CALLS_ONCE = 1 << 12, // a static variable whose initializer seems to call something
    PIECE_IS_DEAD = 1 << 13,    // it or a statement around it follows a jump, and no label does
};

#define NO_PIECE UINT32_MAX

struct piece {
    enum piece_kind kind;
    uint32_t flags;
    uint32_t first, last; // numbers of tokens; if it is empty, both are one nearby
    uint32_t parent;
    uint32_t end; // its children follow it, up to here
};

// What is known of a group of a conditional.
enum group_state { GROUP_UNKNOWN, GROUP_READ, GROUP_SKIPPED };

// One way to read a source: the conditionals decide which tokens are there.
struct pieces {
    ARRAY_FIELDS(struct piece);
    const struct source *source;
    uint32_t *owners;      // the piece of each token, or NO_PIECE
    uint32_t *definitions; // the piece of each macro, or NO_PIECE if it is data
    bool *is_read;         // for each group, from 1
};

// `groups` has a state for each group from 1, or is NULL. All unknown groups that fit together are
// read, one after the other.
void pieces_find(struct pieces *pieces, const struct source *source, const uint8_t *groups);
void pieces_free(struct pieces *pieces);

// Whether a line with this token of a piece has code. Punctuation, `else` and the like do not
// count.
bool token_is_code(const struct token *token);
static inline bool piece_may_be_code(const struct piece *piece) {
    return piece->kind != PIECE_INERT && piece->kind != PIECE_TARGET;
}

// The piece itself, unless it is part of an expression: then the statement that has that.
uint32_t piece_statement(const struct pieces *pieces, uint32_t piece);
// The nearest root that holds the piece, or is it.
uint32_t piece_root(const struct pieces *pieces, uint32_t piece);

// NOLINTBEGIN(bugprone-macro-parentheses): `child` is a declared name.
#define EACH_CHILD(child, pieces, piece)                                                           \
    for (uint32_t child = (piece) + 1; child < (pieces)->items[piece].end;                         \
         child = (pieces)->items[child].end)
// NOLINTEND(bugprone-macro-parentheses)

#endif

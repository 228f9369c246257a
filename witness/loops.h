// Which loops get a clean copy, for both plugins.
//
// A witness in a loop tells nothing after its first pass, but its guard is paid for on every turn,
// and keeps the loop from being vectorised. So a small loop is compiled twice, and one copy lacks
// the witnesses that most turns would pass:
//
//     if (seal) goto clean;
//     for (;;) { if (all those are set) { seal = 1; goto clean; } a turn with every witness }
//     clean: for (;;) { a turn with only the rare witnesses }
//
// The loop must make no call, since a call may clear the witnesses or start a run with new ones.
#ifndef PROFCTL_WITNESS_LOOPS_H
#define PROFCTL_WITNESS_LOOPS_H

enum {
    LARGEST_COPIED_LOOP = 250, // in statements, apart from those that count
    STATEMENTS_OF_A_COUNTER = 3,
    MOST_COPIED_LOOPS = 32, // of one function, all of which each copy makes the compiler revisit
    // The clean copy waits for every witness that it lacks. So it keeps those that the compiler
    // expects on fewer than one turn in this many, which may well never be set.
    RARE_TURNS = 5,
    MOST_AWAITED_WITNESSES = 16,
};

#endif

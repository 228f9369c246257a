// Decides where a function needs witnesses, and which of them prove each line.
//
// A run is a sequence of statements that control can leave only at its end, or by a signal. A run
// needs no witness of its own if it is reached exactly when one of some other runs is: that holds
// across code that has no call, no loop, and nothing that can trap or be seen from outside.
#ifndef PROFCTL_GCC_PLUGIN_WITNESS_PLAN_H
#define PROFCTL_GCC_PLUGIN_WITNESS_PLAN_H

#include "gcc-plugin/selection.h"

namespace profctl {

struct WitnessPlan {
    struct Site {
        basic_block block;
        gimple *after; // null for the start of the block
    };
    std::vector<Site> sites;
    // A line was reached if any of its sites was.
    std::set<std::pair<Line, unsigned>> proofs;
};

// Whether control may come to the statement and never get past it.
bool can_stop_at(gimple *statement);

// For the current function, before any optimisation. May split edges.
WitnessPlan plan_witnesses(const Selected &function);

} // namespace profctl

#endif

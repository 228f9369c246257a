// Cuts a function into the stretches of witness/plan.h, and says which of them prove each fact.
#ifndef PROFCTL_GCC_PLUGIN_STRETCHES_H
#define PROFCTL_GCC_PLUGIN_STRETCHES_H

#include "gcc-plugin/selection.h"

namespace profctl {

// Where the witness of a stretch would go: on an edge, after a statement, or at a block's start.
struct Site {
    uint32_t stretch;
    edge way;
    basic_block block;
    gimple *after;
};

// Whether the statement may run other code, as a call does, or leave by an exception.
bool ends_stretch(gimple *statement);
// Whether control may come to the statement and never get past it.
bool can_stop_at(gimple *statement);

// For the current function, whose marks it removes. The first site is its entry. With no
// `function`, which is the selection's view of it, there are no sites.
std::vector<Site> plan_stretches(const Selected *function);

} // namespace profctl

#endif

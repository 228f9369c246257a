// Makes the current function's witnesses cheap. Both steps may be left out, as they are in an LTO
// link without the plugin.
#ifndef PROFCTL_GCC_PLUGIN_WITNESS_COST_H
#define PROFCTL_GCC_PLUGIN_WITNESS_COST_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// A witness that opens a loop's body tells nothing after the first turn. In front of the loop it
// costs nothing, and the loop can be vectorised. GCC must have moved the loop's test to its end.
void hoist_witnesses();

void add_witness_passes(const char *plugin);

} // namespace profctl

#endif

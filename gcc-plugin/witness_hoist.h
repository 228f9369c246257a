// A witness that opens a loop's body tells nothing after the first turn. Moved in front of the loop,
// it costs nothing there, and the loop can be vectorised.
#ifndef PROFCTL_GCC_PLUGIN_WITNESS_HOIST_H
#define PROFCTL_GCC_PLUGIN_WITNESS_HOIST_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// For the current function, once GCC has moved the loops' tests to their ends.
void hoist_witnesses();

} // namespace profctl

#endif

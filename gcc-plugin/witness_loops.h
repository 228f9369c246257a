// Takes witnesses out of the current function's loops, as witness/loops.h describes.
#ifndef PROFCTL_GCC_PLUGIN_WITNESS_LOOPS_H
#define PROFCTL_GCC_PLUGIN_WITNESS_LOOPS_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// Before GCC optimises loops, and after it has moved their tests to their ends.
void clean_loops();

} // namespace profctl

#endif

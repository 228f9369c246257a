// Filter mode: what a function without checks must still tell a sanitizer's runtime, lest that give
// false reports. Both act on the current function, before it has a CFG.
#ifndef PROFCTL_GCC_PLUGIN_FILTER_RUNTIME_H
#define PROFCTL_GCC_PLUGIN_FILTER_RUNTIME_H

#include "gcc-plugin/plugin.h"

namespace profctl::filtering {

// In a function without TSan, GCC folds these into a form that TSan's pass does not know. Its other
// foldings of atomic operations come after that pass.
void route_compare_exchanges_to_tsan();

// The frames that a call such as pthread_exit abandons may be those of selected functions.
void clear_red_zones_before_leaving();

} // namespace profctl::filtering

#endif

// Filter mode: code that builds only because the optimiser inlines it. GCC does not inline between
// functions with different sanitizers.
#ifndef PROFCTL_GCC_PLUGIN_FILTER_INLINING_H
#define PROFCTL_GCC_PLUGIN_FILTER_INLINING_H

#include "gcc-plugin/plugin.h"

namespace profctl::filtering {

// Makes a function always_inline if it needs its arguments to be constants, and static if it is a C
// inline function, whose external definition may exist nowhere.
void stop_relying_on_inliner();

} // namespace profctl::filtering

#endif

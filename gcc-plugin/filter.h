// Keeps GCC's profile pass away from the functions that need no counters.
//
// The attribute that does so is present during that pass alone. Any earlier, it would change what
// gets inlined, and with it the counts of selected lines.
#ifndef PROFCTL_GCC_PLUGIN_FILTER_H
#define PROFCTL_GCC_PLUGIN_FILTER_H

#include "gcc-plugin/plugin.h"

namespace profctl {

void hide_unselected_functions();
void reveal_unselected_functions();

} // namespace profctl

#endif

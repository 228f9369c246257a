// When it optimises, GCC drops the lines of `break`, `continue`, `goto` and `return` while it
// builds the CFG. Hit mode reports those lines at every level, so they have to last until it has
// seen them.
#ifndef PROFCTL_GCC_PLUGIN_JUMPS_H
#define PROFCTL_GCC_PLUGIN_JUMPS_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// For all functions that the list names, from now on: `if (x) break;` stays two statements.
void keep_conditional_jumps();

// To be called before each pass. Only the one that builds a selected function's CFG is affected.
void keep_jump_blocks(bool is_building_selected_cfg);

} // namespace profctl

#endif

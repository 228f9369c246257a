// Lets code that -fprofile-generate instrumented run before its module is ready.
#ifndef PROFCTL_GCC_PLUGIN_EARLY_CALLS_H
#define PROFCTL_GCC_PLUGIN_EARLY_CALLS_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// After the profile pass, for the current function.
void guard_thread_storage(cgraph_node *function);

} // namespace profctl

#endif

// Takes back what the profile options changed, for code that the list did not select.
#ifndef PROFCTL_GCC_PLUGIN_PLAIN_H
#define PROFCTL_GCC_PLUGIN_PLAIN_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// For a unit that selects nothing, before any optimisation.
void compile_plainly();

// -fprofile-use also switches on unrolling and more, which only pay with a profile.
void optimize_without_profile(tree function);

} // namespace profctl

#endif

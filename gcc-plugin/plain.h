// Takes back what the profile options changed, for code that the list did not select.
//
// The options change more than counters. With `-g --coverage`, the debug information names
// --coverage, so even a unit with no counter would differ from a plain one. And -fprofile-use would
// unroll the loops of a function that gets no profile.
#ifndef PROFCTL_GCC_PLUGIN_PLAIN_H
#define PROFCTL_GCC_PLUGIN_PLAIN_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// Debug information records the command line before it is known whether the unit selects anything.
// So the profile options and the plugin are left out of it until the first function is selected.
void withhold_profile_options();
void disclose_profile_options();

// For a unit that selects nothing, before any optimisation.
void compile_plainly();

// -fprofile-use also switches on unrolling and more, which only pay with a profile.
void optimize_without_profile(tree function);

} // namespace profctl

#endif

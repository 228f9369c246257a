// Gives the unit the profile that trained= names, and the file names that it was made under.
// select/trained.h says why.
#ifndef PROFCTL_GCC_PLUGIN_TRAINED_H
#define PROFCTL_GCC_PLUGIN_TRAINED_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// Before the unit is parsed.
void load_trained_profile();

// Around the profile pass, which computes the idents and checksums of functions.
void show_trained_names();
void restore_names();

} // namespace profctl

#endif

// The passes that make witnesses cheap. Both may be left out, as they are in an LTO link
// without the plugin.
#ifndef PROFCTL_GCC_PLUGIN_WITNESS_COST_H
#define PROFCTL_GCC_PLUGIN_WITNESS_COST_H

#include "gcc-plugin/plugin.h"

namespace profctl {

void add_witness_passes(const char *name);

} // namespace profctl

#endif

// mode=filter: keeps the build's own sanitizers and tracing out of unselected functions.
#ifndef PROFCTL_GCC_PLUGIN_FILTER_MODE_H
#define PROFCTL_GCC_PLUGIN_FILTER_MODE_H

#include "gcc-plugin/plugin.h"

namespace profctl {

void start_filter_mode(const char *plugin);

} // namespace profctl

#endif

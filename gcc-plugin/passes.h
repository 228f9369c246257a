// Adds passes to GCC's.
#ifndef PROFCTL_GCC_PLUGIN_PASSES_H
#define PROFCTL_GCC_PLUGIN_PASSES_H

#include "gcc-plugin/gcc.h"

namespace profctl {

constexpr pass_data pass_named(opt_pass_type type, const char *name) {
    return {type, name, OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0};
}

inline void add_pass(const char *plugin, opt_pass *pass, pass_positioning_ops where,
                     const char *other) {
    register_pass_info info = {pass, other, 1, where};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace profctl

#endif

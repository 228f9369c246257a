// Filter mode: what the profile list and the ignore list say about functions and globals.
#ifndef PROFCTL_GCC_PLUGIN_FILTER_CHOICE_H
#define PROFCTL_GCC_PLUGIN_FILTER_CHOICE_H

#include "gcc-plugin/plugin.h"

namespace profctl::filtering {

struct Choice {
    bool is_selected;
    bool is_by_default;    // no rule asked for it
    sanitizer_set ignored; // by the ignore list
};

// The sanitizers that the unit is compiled with, and GCC's bits for some of them.
sanitizer_set enabled_sanitizers();
uint64_t gcc_bits_of(sanitizer_set sanitizers);

// For a function that has its statements and no CFG yet. With `explain`, says why.
Choice choose(tree function);
void explain_selected(tree function, const char *reason);

bool is_ignored_global(tree variable, ignore_category category);
// Whether the class with this type_info object is to get no vptr checks.
bool is_ignored_class(tree type_info);

} // namespace profctl::filtering

#endif

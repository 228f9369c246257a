// Filter mode: takes back the instrumentation that an attribute cannot prevent.
//
// The front ends add some of UBSan's checks while they parse, before a function's last line or its
// mangled name is known:
//
//     if (n > 31) __ubsan_handle_shift_out_of_bounds(&data, x, n);
//     y = x << n;
//
// Until the function has a CFG, removing such a call leaves the code that it guarded, even if the
// call would not have returned. The optimiser then drops the condition.
#ifndef PROFCTL_GCC_PLUGIN_FILTER_CHECKS_H
#define PROFCTL_GCC_PLUGIN_FILTER_CHECKS_H

#include "gcc-plugin/plugin.h"

namespace profctl::filtering {

// Before parsing, if checks trap: makes their traps differ from the program's own.
void mark_traps_of_checks();

// From the current function. Returns whether there was any.
bool remove_early_checks(sanitizer_set dropped, bool drops_tracing);

// From the current function, after TSan's pass. Its atomic operations stay, since they may be what
// orders the accesses of selected code. So does its place in TSan's stack traces, if it has calls.
void remove_access_checks();

} // namespace profctl::filtering

#endif

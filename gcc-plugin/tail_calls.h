// Calls that GCC may turn into jumps. A witness or a counter after one would prevent that, and a
// program that relies on it would run out of stack.
#ifndef PROFCTL_GCC_PLUGIN_TAIL_CALLS_H
#define PROFCTL_GCC_PLUGIN_TAIL_CALLS_H

#include "gcc-plugin/plugin.h"

namespace profctl {

bool does_nothing(gimple *statement);

// The edges from a call to the end of the function, if all that follows it is to return its value.
bool find_tail(gimple *call, std::vector<edge> &tail);

// After the profile pass: moves the current function's counting from after such calls to before.
void count_before_tail_calls();

} // namespace profctl

#endif

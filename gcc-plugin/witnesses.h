// Hit mode: bytes that are set when control reaches a place, put in before any optimisation.
#ifndef PROFCTL_GCC_PLUGIN_WITNESSES_H
#define PROFCTL_GCC_PLUGIN_WITNESSES_H

#include "gcc-plugin/sources.h"

namespace profctl {

// Into every selected function.
void insert_witnesses();

// Notes the witnesses that the current function still has, once GCC knows which calls cannot throw.
// The others stood in cleanups that can never run.
void confirm_witnesses();

// In the current function, for ThreadSanitizer.
void make_witnesses_atomic();

// -1 for any other statement than the setting of a witness.
HOST_WIDE_INT witness_index(gimple *statement);

// The array of bytes, or null.
tree witness_variable();

// Control reached a line if the byte at any of its indexes is set.
std::vector<std::pair<Line, unsigned>> witnessed_lines();

} // namespace profctl

#endif

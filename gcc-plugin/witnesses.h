// Hit mode: bytes that are set when control reaches a place, put in before any optimisation.
#ifndef PROFCTL_GCC_PLUGIN_WITNESSES_H
#define PROFCTL_GCC_PLUGIN_WITNESSES_H

#include "gcc-plugin/selection.h"

namespace profctl {

// Takes the marks out of every function, and gives the selected ones witnesses for them.
void insert_witnesses();

// In the current function, for ThreadSanitizer.
void make_witnesses_atomic();

// -1 for any other statement than the setting of a witness.
HOST_WIDE_INT witness_index(gimple *statement);

void remove_witness(gimple *store);
// After the current function's accesses to witnesses were added or moved.
void repair_memory_order();

// The array of bytes, or null.
tree witness_variable();

// NO_WITNESS if the function has none.
uint32_t entry_witness(const Selected *function);

} // namespace profctl

#endif

// Makes the current function's witnesses cheap. Both steps may be left out, as they are in an LTO
// link without the plugin.
#ifndef PROFCTL_GCC_PLUGIN_WITNESS_COST_H
#define PROFCTL_GCC_PLUGIN_WITNESS_COST_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// A witness that opens a loop's body tells nothing after the first turn. In front of the loop it
// costs nothing, and the loop can be vectorised. GCC must have moved the loop's test to its end.
void hoist_witnesses();

// Threads that write one cache line slow each other down, and threads that read it do not. So a
// witness is set only if it is clear. After all optimisation, which the branches would hinder.
// They also keep the instruction scheduler from moving what may trap across a witness. A very
// large function gets plain barriers for that instead.
void guard_witnesses();

// For PLUGIN_OVERRIDE_GATE. GCC's late search for redundant loads compares each counter with each
// block that sets a witness, so a very large function goes without it.
void skip_slow_passes(void *gate, void *);

void add_witness_passes(const char *plugin);

} // namespace profctl

#endif

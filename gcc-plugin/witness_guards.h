// Gives the current function's witnesses the guards of witness/guards.h.
#ifndef PROFCTL_GCC_PLUGIN_WITNESS_GUARDS_H
#define PROFCTL_GCC_PLUGIN_WITNESS_GUARDS_H

#include "gcc-plugin/plugin.h"

extern "C" {
#include "witness/guards.h"
}

namespace profctl {

// Null in an LTO link, whose processes could not agree on what each seal stands for.
seals *unit_seals();

// After all optimisation, which guards would hinder. They also keep the instruction scheduler from
// moving what may trap across a witness.
void guard_witnesses();

// For PLUGIN_OVERRIDE_GATE. GCC's late search for redundant loads compares each counter with each
// block that sets a witness, so a very large function goes without it.
void skip_slow_passes(void *gate, void *);

} // namespace profctl

#endif

// Walks the functions and counters of a GCC unit's descriptor.
#ifndef PROFCTL_RUNTIME_GCOV_UNITS_H
#define PROFCTL_RUNTIME_GCOV_UNITS_H

#include "runtime/module.h"

static inline const struct gcov_descriptor *next_unit(const struct gcov_descriptor *unit) {
    return (const struct gcov_descriptor *)next_descriptor((const struct descriptor *)unit);
}

#endif

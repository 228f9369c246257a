// Emits the unit's descriptor (format/descriptor.h), and moves what it describes into place.
#ifndef PROFCTL_GCC_PLUGIN_DESCRIPTOR_H
#define PROFCTL_GCC_PLUGIN_DESCRIPTOR_H

#include "gcc-plugin/stock_unit.h"

namespace profctl {

void emit_descriptor(const StockUnit &unit, uint64_t id);

} // namespace profctl

#endif

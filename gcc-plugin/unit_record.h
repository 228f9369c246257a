// Emits the unit's record (format/record.h).
#ifndef PROFCTL_GCC_PLUGIN_UNIT_RECORD_H
#define PROFCTL_GCC_PLUGIN_UNIT_RECORD_H

#include "gcc-plugin/notes.h"
#include "gcc-plugin/stock_unit.h"

namespace profctl {

// Returns its id.
uint64_t emit_record(const StockUnit &unit, const Notes &notes);

} // namespace profctl

#endif

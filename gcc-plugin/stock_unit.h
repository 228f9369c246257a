// The tables and constructors that GCC makes for libgcov, once it has instrumented the unit.
//
// GCC tells a plugin nothing about its counters, so the plugin reads them out of these tables:
//
//     gcov_info -> a gcov_fn_info for parse() -> {3, &__gcov0.parse}
//
// The descriptor then says the same without relocations, and the tables and constructors are
// removed.
#ifndef PROFCTL_GCC_PLUGIN_STOCK_UNIT_H
#define PROFCTL_GCC_PLUGIN_STOCK_UNIT_H

#include "gcc-plugin/plugin.h"

namespace profctl {

struct StockUnit {
    struct Counters {
        tree variable; // null if the function has none of this kind
        uint32_t count;
    };
    struct Function {
        gcov_function identity;
        std::vector<Counters> counters; // for each bit of `kinds`
    };
    uint32_t version = 0, stamp = 0, checksum = 0, kinds = 0;
    std::string gcda_path;
    std::vector<Function> functions;
};

// To be called just before GCC makes them, so that they can be told from the user's symbols.
void expect_stock_unit();

// Has no functions if the unit has no counters.
StockUnit read_stock_unit();

// Removes all but the counters.
void remove_stock_unit();

} // namespace profctl

#endif

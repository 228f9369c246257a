// The value profiles in what `collect` writes: those of all slots, merged as libgcov and
// llvm-profdata would merge the runs.
//
// Unlike counters, they cannot be added place by place, since each slot keeps the values that it
// saw most often. At one indirect call:
//
//     slot 1: f 90, g 10        slot 2: h 50, f 5        merged: f 95, h 50, g 10
#ifndef PROFCTL_CLI_COLLECT_COLLECT_VALUES_H
#define PROFCTL_CLI_COLLECT_COLLECT_VALUES_H

#include "cli/results/profile_index.h"
#include "cli/results/tally.h"

// Starts as all zeros.
struct gcov_values {
    struct map sites;
};

// Adds a module's slots, and corrects its sum_max, which slots that several runs share understate.
bool gcov_values_add(struct gcov_values *values, struct module *module, struct error *error);
// Writes the array for `count` counters. False, with nothing written, for the kinds that are sums.
bool gcov_values_write(const struct gcov_values *values, struct sink *sink, uint32_t version,
                       struct tally_key key, uint32_t count);
void gcov_values_free(struct gcov_values *values);

// Writes the value data that ends a raw profile with the data records of the slot `first`.
bool llvm_values_write(struct sink *sink, const struct module *module, const struct slot *first,
                       struct error *error);

#endif

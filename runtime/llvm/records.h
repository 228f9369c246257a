// The data records that clang emits, one for each instrumented function.
#ifndef PROFCTL_RUNTIME_LLVM_RECORDS_H
#define PROFCTL_RUNTIME_LLVM_RECORDS_H

#include "format/profraw.h"
#include "runtime/image.h"

#define VALUE_KINDS (HAS_VTABLES ? 3 : 2)

struct __attribute__((aligned(8))) profraw_record {
    uint64_t name_hash, structure_hash;
    intptr_t counters; // from the record's own address
#if HAS_UNIFORM_COUNTERS
    intptr_t uniform_counters;
#endif
#if HAS_BITMAP
    intptr_t bitmap;
#endif
    void *function, *values;
    uint32_t counter_count;
    uint16_t value_sites[VALUE_KINDS];
#if HAS_BITMAP
    uint32_t bitmap_size;
#endif
};

// The record after this one; the first after NULL; NULL after the last. Skips gaps.
const struct profraw_record *next_record(const struct profraw_record *record) INTERNAL(next_record);

// With the flags for the kind of instrumentation.
extern uint64_t raw_version HIDDEN_AS("__llvm_profile_raw_version");

#endif

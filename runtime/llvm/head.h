// What a raw profile has before its records and before its counters, as this clang lays it out.
#ifndef PROFCTL_RUNTIME_LLVM_HEAD_H
#define PROFCTL_RUNTIME_LLVM_HEAD_H

#include "format/slot.h"
#include "runtime/linkage.h"

// In the order of enum profraw_field.
struct profraw_head {
    uint64_t magic, version, binary_ids_size, record_count;
    uint64_t padding_before_counters, counter_count, padding_after_counters;
#if HAS_BITMAP
    uint64_t bitmap_size, padding_after_bitmap;
#endif
#if HAS_UNIFORM_COUNTERS
    uint64_t uniform_count, padding_after_uniform, uniform_delta;
#endif
    uint64_t names_size, counters_delta;
#if HAS_BITMAP
    uint64_t bitmap_delta;
#endif
    uint64_t names_delta;
#if HAS_VTABLES
    uint64_t vtable_count, vtable_names_size;
#endif
    uint64_t last_value_kind;
};

// PROFRAW_COPY_MAGIC describes it.
struct copy_mark {
    char magic[8] UNTERMINATED;
    uint64_t process; // 0 in a buffer
};

#endif

// The seam for value profiles, which coverage builds never link. A member that the value profilers
// pull in defines `value_hooks`, and so replaces the runtime's empty one. Any hook may be NULL.
#ifndef PROFCTL_RUNTIME_VALUES_H
#define PROFCTL_RUNTIME_VALUES_H

#include "runtime/module.h"

struct gcda_merge;
struct profraw_record;

struct value_hooks {
    // Sets module.value_area, which a slot then holds just before its regions.
    void (*prepare)(void);
    void (*write_area)(struct sink *sink, bool blank);
    // The run has its slot, at start-up or in a fork child.
    void (*start)(bool forked);
    // At a clean exit or a dump, after any ordinary profile was written.
    void (*save)(void);
    void (*reset)(void);
    // clang: writes the value data of a record with sites to an ordinary profile. Returns false,
    // and writes nothing, if there was no memory for values.
    bool (*write_record)(struct sink *sink, const struct profraw_record *record);
    // GCC: writes a function's counters of a kind other than arcs to an ordinary profile. Returns
    // false to have them summed or ORed.
    bool (*merge_counters)(struct gcda_merge *merge, unsigned kind, const uint64_t *values,
                           uint32_t count);
};
// Not const: clang 14 would take the weak, empty one for final.
extern struct value_hooks value_hooks INTERNAL(value_hooks);

#endif

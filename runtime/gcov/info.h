// GCC's own description of a unit, as the compiler lays it out. Freestanding.
#ifndef PROFCTL_RUNTIME_GCOV_INFO_H
#define PROFCTL_RUNTIME_GCOV_INFO_H

#include "format/descriptor.h"

enum { KIND_COUNT = __GNUC__ >= 15 ? 10 : __GNUC__ == 14 ? 9 : 8 };

struct stock_array {
    uint32_t count;
    uint64_t *values;
};

struct stock_function {
    const struct gcov_info *unit; // another one if the linker took the function from there
    struct gcov_function id;
    struct stock_array arrays[]; // one for each kind that the unit has
};

struct gcov_info {
    uint32_t version;
    struct gcov_info *next;
    uint32_t stamp;
#if __GNUC__ >= 12
    uint32_t checksum;
#endif
    const char *path;
    void (*mergers[KIND_COUNT])(void); // NULL for the kinds that the unit lacks
    uint32_t function_count;
    const struct stock_function *const *functions;
};

static inline uint32_t unit_checksum(const struct gcov_info *unit) {
#if __GNUC__ >= 12
    return unit->checksum;
#else
    (void)unit;
    return 0;
#endif
}

#endif

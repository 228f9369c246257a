// Reads the value area of a slot (format/values.h), and merges sites as the stock tools do.
#ifndef PROFCTL_CLI_PROFILE_VALUE_READER_H
#define PROFCTL_CLI_PROFILE_VALUE_READER_H

#include "cli/base/map.h"
#include "cli/profile/slot_reader.h"
#include "format/values.h"

// Starts as all zeros.
struct site_values {
    struct value_node *nodes;
    uint32_t size, capacity;
    bool merge_was_full;
    uint64_t total; // GCC's; for the caller to fill in
};

// `map` leads to struct site_values. Adds an empty site if there is none.
struct site_values *site_in(struct map *map, const void *key, size_t key_size);
void site_merge(unsigned family, struct site_values *into, const struct site_values *from);
void sites_free(struct map *map);

// All zeros for a slot that has no area.
struct slot_values {
    struct value_area area;
    struct map sites; // by the 64-bit site
    uint64_t *times;  // area.time_count of them
};

// To be freed even after a failure.
bool slot_values_read(const struct slot *slot, struct slot_values *values, struct error *error);
void slot_values_free(struct slot_values *values);

#endif

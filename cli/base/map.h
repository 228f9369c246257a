// A hash map from bytes to pointers, which remembers the order of insertion. Starts as all zeros.
#ifndef PROFCTL_CLI_BASE_MAP_H
#define PROFCTL_CLI_BASE_MAP_H

#include "cli/base/array.h"

struct map_entry {
    char *key; // a copy, with a NUL after it
    size_t key_size;
    uint64_t hash;
    void *value;
};

// ARRAY_EACH walks the entries.
struct map {
    ARRAY_FIELDS(struct map_entry);
    uint32_t *buckets; // an index into items plus one, or 0
    size_t bucket_count;
};

// NULL if the key is absent.
void *map_get(const struct map *map, const void *key, size_t key_size);
void *map_get_text(const struct map *map, const char *key);
// Where the key's value is kept, NULL there if the key is new. Valid until the next addition.
void **map_place(struct map *map, const void *key, size_t key_size);
void **map_place_text(struct map *map, const char *key);
// `free_value` may be NULL.
void map_free(struct map *map, void (*free_value)(void *));

#endif

#include "cli/base/map.h"

#include "cli/base/text.h"
#include "format/hash.h"

static uint32_t *find_bucket(const struct map *map, const void *key, size_t size, uint64_t hash) {
    for (size_t i = hash;; i++) {
        uint32_t *bucket = &map->buckets[i & (map->bucket_count - 1)];
        if (!*bucket)
            return bucket;
        const struct map_entry *entry = &map->items[*bucket - 1];
        if (entry->hash == hash && entry->key_size == size && memcmp(entry->key, key, size) == 0)
            return bucket;
    }
}

void *map_get(const struct map *map, const void *key, size_t key_size) {
    if (!map->count)
        return NULL;
    uint32_t position = *find_bucket(map, key, key_size, hash_bytes(0, key, key_size));
    return position ? map->items[position - 1].value : NULL;
}

void *map_get_text(const struct map *map, const char *key) {
    return map_get(map, key, strlen(key));
}

static void double_buckets(struct map *map) {
    free(map->buckets);
    map->bucket_count = map->bucket_count ? map->bucket_count * 2 : 16;
    map->buckets = xcalloc(map->bucket_count, sizeof *map->buckets);
    ARRAY_EACH (entry, map)
        *find_bucket(map, entry->key, entry->key_size, entry->hash) = entry - map->items + 1;
}

void **map_place(struct map *map, const void *key, size_t key_size) {
    if (map->count * 2 >= map->bucket_count)
        double_buckets(map);
    uint64_t hash = hash_bytes(0, key, key_size);
    uint32_t *bucket = find_bucket(map, key, key_size, hash);
    if (!*bucket) {
        ARRAY_ADD(map, {xmemdup(key, key_size, key_size + 1), key_size, hash, NULL});
        *bucket = map->count;
    }
    return &map->items[*bucket - 1].value;
}

void **map_place_text(struct map *map, const char *key) {
    return map_place(map, key, strlen(key));
}

void map_free(struct map *map, void (*free_value)(void *)) {
    ARRAY_EACH (entry, map) {
        free(entry->key);
        if (free_value)
            free_value(entry->value);
    }
    free(map->items);
    free(map->buckets);
    *map = (struct map){0};
}

#include "runtime/hash.h"

uint64_t hash_memory(uint64_t seed, const void *data, size_t size) {
    for (const uint8_t *byte = data; size; size--) {
        seed = (seed + *byte++ + 1) * 0x9e3779b97f4a7c15U;
        seed ^= seed >> 32;
    }
    return seed;
}

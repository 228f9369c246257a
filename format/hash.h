// The 64-bit hash behind unit ids, source hashes and slot keys. Its values are stored, so it must
// never change. It guards against accidents, not attackers. Freestanding: the runtime uses it.
#ifndef PROFCTL_FORMAT_HASH_H
#define PROFCTL_FORMAT_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return hash ^ hash >> 32;
}

// Start with a seed of 0, or chain from an earlier hash. The same on every byte order.
static inline uint64_t hash_bytes(uint64_t seed, const void *data, size_t size) {
    const uint8_t *bytes = (const uint8_t *)data;
    uint64_t hash = hash_word(seed + 1, size);
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++) {
        word = word << 8 | bytes[i];
        if (i % 8 == 7)
            hash = hash_word(hash, word);
    }
    return hash_word(hash, word);
}

#endif

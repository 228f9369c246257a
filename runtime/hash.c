#include "runtime/hash.h"
#include "format/hash.h"

uint64_t hash_memory(uint64_t seed, const void *data, size_t size) {
    return hash_bytes(seed, data, size);
}

// A hash for identities and keys, which readers compare but never compute. Freestanding.
#ifndef PROFCTL_RUNTIME_HASH_H
#define PROFCTL_RUNTIME_HASH_H

#include "runtime/linkage.h"

#include <stddef.h>

uint64_t hash_memory(uint64_t seed, const void *data, size_t size) INTERNAL(hash_memory);

#endif

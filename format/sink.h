// The one callback through which profiles are written, so that a file, a buffer and a serial line
// share the writers. Freestanding: the runtime uses it.
#ifndef PROFCTL_FORMAT_SINK_H
#define PROFCTL_FORMAT_SINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Embed it at the start of a larger struct for context. A sink remembers its own errors.
struct sink {
    // NULL data stands for zeros. With no callback, the sink only measures.
    void (*write)(struct sink *sink, const void *data, size_t size);
    uint64_t size; // so far
    bool swap;     // integers are written in the other byte order
};

static inline void sink_bytes(struct sink *sink, const void *data, size_t size) {
    if (sink->write)
        sink->write(sink, data, size);
    sink->size += size;
}

static inline void sink_u32(struct sink *sink, uint32_t value) {
    value = sink->swap ? __builtin_bswap32(value) : value;
    sink_bytes(sink, &value, sizeof value);
}

static inline void sink_u64(struct sink *sink, uint64_t value) {
    value = sink->swap ? __builtin_bswap64(value) : value;
    sink_bytes(sink, &value, sizeof value);
}

// The alignment is a power of two.
static inline void sink_align(struct sink *sink, size_t alignment) {
    sink_bytes(sink, NULL, (size_t)-sink->size & (alignment - 1));
}

#endif

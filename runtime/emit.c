#include "runtime/emit.h"

void emit(struct sink *sink, const void *data, size_t size) {
    sink_bytes(sink, data, size);
}

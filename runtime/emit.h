// The runtime's one copy of sink_bytes. Freestanding.
#ifndef PROFCTL_RUNTIME_EMIT_H
#define PROFCTL_RUNTIME_EMIT_H

#include "format/sink.h"
#include "runtime/linkage.h"

void emit(struct sink *sink, const void *data, size_t size) INTERNAL(emit);

#endif

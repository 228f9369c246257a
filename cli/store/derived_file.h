// Files that `collect` derives from others. Each appears whole or not at all, and one that already
// has the right bytes is left untouched, which is far cheaper than replacing it.
#ifndef PROFCTL_CLI_STORE_DERIVED_FILE_H
#define PROFCTL_CLI_STORE_DERIVED_FILE_H

#include "cli/base/window.h"
#include "format/sink.h"

// May be called twice. It need not check the sink for errors.
typedef bool output_producer(struct sink *sink, const void *context, struct error *error);

bool output_write(const char *path, output_producer *produce, const void *context,
                  struct error *error);
bool output_write_bytes(const char *path, struct span bytes, struct error *error);
bool output_copy(const char *from, const char *to, struct error *error);

// For producers.
bool sink_window(struct sink *sink, struct window part, struct error *error);
void sink_set_big_endian(struct sink *sink, bool big_endian);

#endif

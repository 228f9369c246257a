// Files that appear whole or not at all. One is written at a time.
#ifndef PROFCTL_RUNTIME_OUTPUT_H
#define PROFCTL_RUNTIME_OUTPUT_H

#include "format/sink.h"
#include "runtime/path.h"

// Writes it all, or fails without raising SIGPIPE or SIGXFSZ.
int write_quietly(int file, const void *data, size_t size) INTERNAL(write_quietly);

// Starts a temporary file beside `path`, making its directories. Returns the descriptor, which the
// caller may use until output_close. If that is negative, so is output_publish.
int output_open(const struct path *path) INTERNAL(output_open);
extern struct sink output INTERNAL(output);
// Gives the file its name. Unless `replace` is set, it fails with -EEXIST if that is taken.
int output_publish(const struct path *path, bool replace) INTERNAL(output_publish);
void output_close(void) INTERNAL(output_close);

#endif

// A new_file that is written through a sink, and that may race with other processes for its name.
// One is written at a time, since all share a buffer.
#ifndef PROFCTL_RUNTIME_OUTPUT_H
#define PROFCTL_RUNTIME_OUTPUT_H

#include "format/sink.h"
#include "runtime/new_file.h"

struct output {
    struct sink sink;
    char *buffer;
    size_t capacity, buffered;
    struct new_file file;
};

// ordinary.c has a larger one.
char *output_buffer(size_t *size) INTERNAL(output_buffer);

// These three are like those of new_file.h.
void output_open(struct output *output, const struct path *path) INTERNAL(output_open);
int output_replace(struct output *output, const struct path *path) INTERNAL(output_replace);

static inline void output_close(struct output *output) {
    new_file_close(&output->file);
}

// Gives it a name that nothing has, or fails with -EEXIST. Fails with -ENOLCK if the name is free,
// but the file system has no way to keep another process from taking it at the same moment.
int output_publish(struct output *output, const struct path *path) INTERNAL(output_publish);

#endif

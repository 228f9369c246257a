// Allocation for this module. Running out of memory ends the process.
#ifndef PROFCTL_SELECT_MEMORY_H
#define PROFCTL_SELECT_MEMORY_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *select_allocated(void *memory);
__attribute__((format(printf, 1, 2))) char *select_format(const char *format, ...);

// Makes room for one more item in an array that has only ever grown through this function.
void *select_grow(void *items, size_t count, size_t item_size);
#define APPEND(items, count)                                                                       \
    ((items) = select_grow(items, count, sizeof *(items)), &(items)[(count)++])

// A string that is written as a stream. It must not move while it is open.
struct text_stream {
    FILE *out;
    char *text;
    size_t size;
};

FILE *text_stream_open(struct text_stream *stream);
// The caller frees the result.
char *text_stream_close(struct text_stream *stream);

#endif

// A range of an open file, read on demand, so that a file of any size costs little memory.
#ifndef PROFCTL_CLI_BASE_WINDOW_H
#define PROFCTL_CLI_BASE_WINDOW_H

#include "cli/base/error.h"
#include "format/bytes.h"

struct window {
    const char *name; // for messages
    int fd;
    uint64_t start, size;
};

// A whole regular file; a pipe or device is refused without waiting for it. `path` must outlive
// the window.
bool window_open(struct window *window, const char *path, struct error *error);
void window_close(struct window *window);

bool window_holds(struct window window, uint64_t offset, uint64_t size);
// The part of the given range that lies inside the window.
struct window window_part(struct window window, uint64_t offset, uint64_t size);
// Fails unless the whole range could be read.
bool window_read(struct window window, uint64_t offset, void *out, size_t size,
                 struct error *error);

// Reads a window from front to back. As with a cursor, a read past the end or an I/O error sets
// `failed` and yields zeros, so a parser checks once per item.
struct stream {
    struct window window;
    uint64_t position;
    bool big_endian, failed;
    int cause; // the errno of an I/O error, or 0
    uint64_t block_start;
    size_t block_size;
    uint8_t block[1 << 14];
};

void stream_start(struct stream *stream, struct window window, bool big_endian);
uint64_t stream_left(const struct stream *stream);
void stream_skip(struct stream *stream, uint64_t size);
void stream_seek(struct stream *stream, uint64_t position);
// Stops before the next byte that is not 0, or at the end.
void stream_skip_zeros(struct stream *stream);
void stream_read(struct stream *stream, void *out, size_t size);
// An unsigned integer of 1 to 8 bytes.
uint64_t stream_integer(struct stream *stream, size_t size);

#endif

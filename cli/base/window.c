#include "cli/base/window.h"

#include "cli/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool window_open(struct window *window, const char *path, struct error *error) {
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    bool opened = fd >= 0 && fstat(fd, &status) == 0;
    *window = (struct window){path, fd, 0, opened ? status.st_size : 0};
    if (opened && S_ISREG(status.st_mode))
        return true;
    int cause = opened ? EINVAL : errno;
    window_close(window);
    error_set(error, STATUS_DATA, "cannot read %s: %s", path,
              opened ? "it is not a regular file" : strerror(cause));
    errno = cause;
    return false;
}

void window_close(struct window *window) {
    if (window->fd >= 0)
        close(window->fd);
    window->fd = -1;
}

bool window_holds(struct window window, uint64_t offset, uint64_t size) {
    return offset <= window.size && size <= window.size - offset;
}

struct window window_part(struct window window, uint64_t offset, uint64_t size) {
    offset = offset < window.size ? offset : window.size;
    size = size < window.size - offset ? size : window.size - offset;
    return (struct window){window.name, window.fd, window.start + offset, size};
}

// Leaves errno 0 if the file is merely too short.
static bool read_range(struct window window, uint64_t offset, void *out, size_t size) {
    errno = 0;
    if (!window_holds(window, offset, size))
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(window.fd, (char *)out + done, size - done, window.start + offset + done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got < 0 ? 0 : got;
        errno = 0;
    }
    return true;
}

bool window_read(struct window window, uint64_t offset, void *out, size_t size,
                 struct error *error) {
    return read_range(window, offset, out, size) ||
           fail(error, STATUS_DATA, "cannot read %s: %s", window.name,
                errno ? strerror(errno) : "it is truncated");
}

void stream_start(struct stream *stream, struct window window, bool big_endian) {
    stream->window = window;
    stream->position = stream->block_start = stream->block_size = 0;
    stream->big_endian = big_endian;
    stream->failed = false;
    stream->cause = 0;
}

uint64_t stream_left(const struct stream *stream) {
    return stream->failed ? 0 : stream->window.size - stream->position;
}

void stream_skip(struct stream *stream, uint64_t size) {
    stream->failed |= size > stream_left(stream);
    stream->position += stream->failed ? 0 : size;
}

static void fill_block(struct stream *stream) {
    uint64_t left = stream_left(stream);
    stream->block_start = stream->position;
    stream->block_size = left < sizeof stream->block ? left : sizeof stream->block;
    if (!read_range(stream->window, stream->position, stream->block, stream->block_size)) {
        stream->failed = true;
        stream->cause = errno;
    }
}

void stream_seek(struct stream *stream, uint64_t position) {
    stream->failed |= position > stream->window.size;
    stream->position = stream->failed ? stream->position : position;
}

void stream_skip_zeros(struct stream *stream) {
    while (stream_left(stream)) {
        if (stream->position - stream->block_start >= stream->block_size)
            fill_block(stream);
        if (stream->failed)
            return;
        const uint8_t *at = stream->block + (stream->position - stream->block_start);
        size_t size = stream->block + stream->block_size - at;
        if (!is_all_zeros(at, size)) {
            for (; !*at; at++)
                stream->position++;
            return;
        }
        stream->position += size;
    }
}

void stream_read(struct stream *stream, void *out, size_t size) {
    stream->failed |= size > stream_left(stream);
    for (size_t done = 0; done < size && !stream->failed;) {
        if (stream->position - stream->block_start >= stream->block_size)
            fill_block(stream);
        size_t used = stream->position - stream->block_start;
        size_t part =
            stream->block_size - used < size - done ? stream->block_size - used : size - done;
        memcpy((char *)out + done, stream->block + used, part);
        stream->position += part;
        done += part;
    }
    if (stream->failed)
        memset(out, 0, size);
}

uint64_t stream_integer(struct stream *stream, size_t size) {
    uint8_t bytes[8];
    stream_read(stream, bytes, size);
    struct cursor in = cursor_over((struct span){bytes, size});
    in.big_endian = stream->big_endian;
    return cursor_integer(&in, size);
}

#include "cli/store/derived_file.h"

#include "cli/base/file.h"

#include <errno.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 16 };

// Compares its blocks with `old` if that is open, and otherwise writes them.
struct output {
    struct sink sink;
    struct window old;
    struct new_file file;
    struct error error;
    bool failed;
    uint64_t flushed;
    size_t held;
    uint8_t block[BLOCK_SIZE], old_block[BLOCK_SIZE];
};

static bool pass_block(struct output *output) {
    if (output->old.fd >= 0)
        return window_read(output->old, output->flushed, output->old_block, output->held,
                           &output->error) &&
               memcmp(output->block, output->old_block, output->held) == 0;
    // Counters that never counted need no disk space. The last block is short, so it is written.
    if (output->held == BLOCK_SIZE && is_all_zeros(output->block, BLOCK_SIZE) &&
        lseek(output->file.fd, BLOCK_SIZE, SEEK_CUR) >= 0)
        return true;
    return new_file_write(&output->file, output->block, output->held, &output->error);
}

static void flush(struct output *output) {
    output->failed = output->failed || !pass_block(output);
    output->flushed += output->held;
    output->held = 0;
}

static void take_bytes(struct sink *sink, const void *data, size_t size) {
    struct output *output = (struct output *)sink;
    for (size_t done = 0; done < size && !output->failed;) {
        if (output->held == BLOCK_SIZE)
            flush(output);
        size_t room = BLOCK_SIZE - output->held, part = size - done < room ? size - done : room;
        if (data)
            memcpy(output->block + output->held, (const uint8_t *)data + done, part);
        else
            memset(output->block + output->held, 0, part);
        output->held += part;
        done += part;
    }
}

static bool run_producer(struct output *output, output_producer *produce, const void *context,
                         struct error *error) {
    output->sink = (struct sink){.write = take_bytes};
    output->failed = false;
    output->flushed = output->held = 0;
    bool ok = produce(&output->sink, context, error);
    // A hole cannot end a file, so a last block of zeros goes out in two parts.
    if (output->held == BLOCK_SIZE) {
        uint8_t last = output->block[--output->held];
        flush(output);
        output->block[output->held++] = last;
    }
    flush(output);
    return ok;
}

static bool replace(struct output *output, const char *path, output_producer *produce,
                    const void *context, struct error *error) {
    if (!new_file_open(&output->file, path, error))
        return false;
    bool ok = run_producer(output, produce, context, error);
    if (ok && output->failed)
        ok = fail(error, STATUS_DATA, "%s", output->error.message);
    if (ok)
        return new_file_commit(&output->file, error);
    new_file_discard(&output->file);
    return false;
}

bool output_write(const char *path, output_producer *produce, const void *context,
                  struct error *error) {
    struct output output;
    output.error = (struct error){0};
    bool ok = true, up_to_date = false;
    if (window_open(&output.old, path, &output.error)) {
        ok = run_producer(&output, produce, context, error);
        up_to_date = !output.failed && output.flushed == output.old.size;
        window_close(&output.old);
    }
    ok = ok && (up_to_date || replace(&output, path, produce, context, error));
    error_clear(&output.error);
    return ok;
}

static bool produce_bytes(struct sink *sink, const void *context, struct error *error) {
    (void)error;
    const struct span *bytes = context;
    sink_bytes(sink, bytes->data, bytes->size);
    return true;
}

bool output_write_bytes(const char *path, struct span bytes, struct error *error) {
    return output_write(path, produce_bytes, &bytes, error);
}

bool sink_window(struct sink *sink, struct window part, struct error *error) {
    uint8_t block[BLOCK_SIZE];
    for (uint64_t at = 0; at < part.size; at += sizeof block) {
        size_t size = window_part(part, at, sizeof block).size;
        if (!window_read(part, at, block, size, error))
            return false;
        sink_bytes(sink, block, size);
    }
    return true;
}

static bool produce_copy(struct sink *sink, const void *file, struct error *error) {
    return sink_window(sink, *(const struct window *)file, error);
}

bool output_copy(const char *from, const char *to, struct error *error) {
    struct window file;
    bool ok = window_open(&file, from, error) && output_write(to, produce_copy, &file, error);
    window_close(&file);
    return ok;
}

void sink_set_big_endian(struct sink *sink, bool big_endian) {
    sink->swap = big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

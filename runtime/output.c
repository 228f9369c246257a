#include "runtime/output.h"

#include <sys/file.h>

// A module that has only witnesses writes one file, and seldom.
STAND_IN char *output_buffer(size_t *size) {
    static char buffer[1024];
    *size = sizeof buffer;
    return buffer;
}

static void flush(struct output *output) {
    new_file_write(&output->file, output->buffer, output->buffered);
    output->buffered = 0;
}

// Not memcpy, which programs replace and sanitizers watch. NULL stands for zeros.
static void copy_bytes(char *to, const char *from, size_t size) {
    size_t i = 0;
    for (; i + sizeof(uint64_t) <= size; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (from)
            __builtin_memcpy(&word, from + i, sizeof word);
        __builtin_memcpy(to + i, &word, sizeof word);
    }
    for (; i < size; i++)
        to[i] = from ? from[i] : 0;
}

static void write_bytes(struct sink *sink, const void *data, size_t size) {
    struct output *output = (struct output *)sink;
    if (data && size >= output->capacity) {
        flush(output);
        new_file_write(&output->file, data, size);
        return;
    }
    for (size_t done = 0; done < size;) {
        if (output->buffered == output->capacity)
            flush(output);
        size_t room = output->capacity - output->buffered;
        size_t part = size - done < room ? size - done : room;
        copy_bytes(output->buffer + output->buffered, data ? (const char *)data + done : NULL,
                   part);
        output->buffered += part;
        done += part;
    }
}

void output_open(struct output *output, const struct path *path) {
    output->sink = (struct sink){.write = write_bytes};
    output->buffer = output_buffer(&output->capacity);
    output->buffered = 0;
    new_file_open(&output->file, path);
}

int output_replace(struct output *output, const struct path *path) {
    flush(output);
    return new_file_replace(&output->file, path);
}

// Returns a descriptor that holds a lock on the path's folder, or a negative number.
static int lock_folder(const struct path *path) {
    struct path folder;
    path_init_copy(&folder, path, path_folder_size(path));
    path_add_byte(&folder, '.');
    int lock = open_file(&folder, O_RDONLY | O_DIRECTORY);
    path_release(&folder);
    if (lock < 0)
        return lock;
    int error = lock_file(lock);
    for (int left = LOCK_PAUSES; error == -EWOULDBLOCK && left; left--) {
        pause_briefly();
        error = lock_file(lock);
    }
    if (error)
        close_file(lock);
    return error ? error : lock;
}

// A rename replaces what it finds, so writers take turns to look at the name and take it.
static int rename_if_free(struct output *output, const struct path *path) {
    int lock = lock_folder(path);
    struct stat status;
    int error = path_status(path, &status);
    if (!error || error == NOT_A_REGULAR_FILE)
        error = -EEXIST;
    else if (error == -ENOENT)
        error = lock < 0 ? -ENOLCK : output_replace(output, path);
    if (lock >= 0) {
        // Closing is not enough: a child that another thread forked may share the descriptor.
        system_call(SYS_flock, lock, LOCK_UN);
        close_file(lock);
    }
    return error;
}

int output_publish(struct output *output, const struct path *path) {
    flush(output);
    if (output->file.error || path->error)
        return output->file.error ? output->file.error : path->error;
    int error = (int)system_call(SYS_linkat, AT_FDCWD, output->file.temporary.text, AT_FDCWD,
                                 path->text, 0);
    // File systems with no hard links, such as FAT and VirtualBox's, do not agree on the error.
    return !error || error == -EEXIST ? error : rename_if_free(output, path);
}

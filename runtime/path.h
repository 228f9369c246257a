// Paths and short messages, built without a heap.
//
// A path may have 4,096 bytes, but few do, and the runtime may be called on a small stack. So a
// path has room for an ordinary one in itself, and maps memory for a longer one:
//
//     struct path path;
//     path_init(&path);
//     path_add(&path, folder);
//     path_add(&path, "/losses");
//     int file = open_file(&path, O_RDWR);
//     path_release(&path);
#ifndef PROFCTL_RUNTIME_PATH_H
#define PROFCTL_RUNTIME_PATH_H

#include "runtime/linkage.h"

#include <stddef.h>

// Both count the NUL. The kernel takes no longer path.
enum { PATH_ROOM = 512, LONGEST_PATH = 4096 };

struct path {
    char *text; // ends in a NUL
    size_t size;
    int error; // why `text` lacks its end, or 0. The functions of file.h fail with it
    char room[PATH_ROOM];
};

void path_init(struct path *path) INTERNAL(path_init);
// Leaves it empty and ready for use. It may also be a static path that was never used.
void path_release(struct path *path) INTERNAL(path_release);

// Keeps the first `size` bytes.
void path_cut(struct path *path, size_t size) INTERNAL(path_cut);
// The size of the part that ends in the last slash, or 0.
size_t path_folder_size(const struct path *path) INTERNAL(path_folder_size);

void path_add_byte(struct path *path, char byte) INTERNAL(path_add_byte);
void path_add(struct path *path, const char *text) INTERNAL(path_add);
// Adds at most `size` bytes of `text`.
void path_add_start(struct path *path, const char *text, size_t size) INTERNAL(path_add_start);
// The lowest `digits` of it.
void path_add_hex(struct path *path, uint64_t number, unsigned digits) INTERNAL(path_add_hex);

static inline void path_add_decimal(struct path *path, unsigned number) {
    unsigned power = 1;
    while (number / power >= 10)
        power *= 10;
    for (; power; power /= 10)
        path_add_byte(path, (char)('0' + number / power % 10));
}

// These three start a path that was not in use.
void path_init_copy(struct path *path, const struct path *original, size_t size)
    INTERNAL(path_init_copy);
// Puts the current directory before a relative path, so that it survives chdir.
void path_init_absolute(struct path *path, const char *text) INTERNAL(path_init_absolute);
// What a symbolic link holds; empty on failure.
void path_init_link(struct path *path, const char *link) INTERNAL(path_init_link);

#endif

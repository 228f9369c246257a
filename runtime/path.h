// Paths and short messages, built without a heap.
#ifndef PROFCTL_RUNTIME_PATH_H
#define PROFCTL_RUNTIME_PATH_H

#include "runtime/linkage.h"

#include <stddef.h>

// A path that does not fit is cut to this length, which the kernel then refuses as too long.
enum { PATH_LIMIT = 4096 };

// Large, so keep them static: the runtime may be called on a small stack.
struct path {
    unsigned size;
    char text[PATH_LIMIT + 1];
};

void path_add_byte(struct path *path, char byte) INTERNAL(path_add_byte);
void path_add(struct path *path, const char *text) INTERNAL(path_add);
void path_set(struct path *path, const char *text) INTERNAL(path_set);
void path_add_decimal(struct path *path, unsigned number) INTERNAL(path_add_decimal);
// The lowest `digits` of it.
void path_add_hex(struct path *path, uint64_t number, unsigned digits) INTERNAL(path_add_hex);

// Puts the current directory before a relative path, so that it survives chdir.
void path_set_absolute(struct path *path, const char *text) INTERNAL(path_set_absolute);

#endif

// A file that appears whole or not at all: it is written under a temporary name, and then gets its
// own. A failure is kept until then, so callers need to check only that last step.
#ifndef PROFCTL_RUNTIME_NEW_FILE_H
#define PROFCTL_RUNTIME_NEW_FILE_H

#include "runtime/file.h"

struct new_file {
    int descriptor; // negative if it could not be made
    int error;      // the first
    bool was_renamed;
    struct quiet quiet;
    struct path temporary;
};

// Starts it beside `path`, making the directories. It must be closed, even after a failure.
void new_file_open(struct new_file *file, const struct path *path) INTERNAL(new_file_open);
void new_file_write(struct new_file *file, const void *data, size_t size) INTERNAL(new_file_write);
// Gives it this name, in place of any file that has it.
int new_file_replace(struct new_file *file, const struct path *path) INTERNAL(new_file_replace);
void new_file_close(struct new_file *file) INTERNAL(new_file_close);

#endif

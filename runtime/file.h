// The system calls on files.
#ifndef PROFCTL_RUNTIME_FILE_H
#define PROFCTL_RUNTIME_FILE_H

#include "runtime/path.h"
#include "runtime/system.h"

#include <fcntl.h>
#include <sys/stat.h>

// A failure that has no errno.
enum { NOT_A_REGULAR_FILE = -4096 };

// Whoever starts a privileged program chooses its current directory.
static inline bool is_trusted(const struct path *path) {
    return path->text[0] == '/' || !is_privileged();
}

// Never blocks, follows no link at the end of the path, and is closed by exec.
int open_file(const struct path *path, int flags) INTERNAL(open_file);
void close_file(int file) INTERNAL(close_file);

// These return 0 only for a regular file. They fill in `status` for any other kind too.
int status_at(int file, const char *path, int flags, struct stat *status) INTERNAL(status_at);
// Of the path itself, even if it is a link.
int path_status(const struct path *path, struct stat *status) INTERNAL(path_status);

static inline int file_status(int file, struct stat *status) {
    return status_at(file, "", AT_EMPTY_PATH, status);
}

// Whether anything has this name, as far as this process can see.
static inline bool path_exists(const struct path *path) {
    struct stat status;
    int error = path_status(path, &status);
    return !error || error == NOT_A_REGULAR_FILE;
}

static inline void remove_file(const struct path *path) {
    system_call(SYS_unlinkat, AT_FDCWD, path->text, 0);
}

// An exclusive flock, with no wait.
int lock_file(int file) INTERNAL(lock_file);

// A write that fails may raise SIGPIPE or SIGXFSZ, which would kill the program. So every write
// lies between these two calls. `error` is that of the writes.
struct quiet {
    bool began;
    unsigned long program_mask[8 / sizeof(long)];
};
void quiet_begin(struct quiet *quiet) INTERNAL(quiet_begin);
void quiet_end(const struct quiet *quiet, int error) INTERNAL(quiet_end);
int write_all(int file, const void *data, size_t size) INTERNAL(write_all);

#endif

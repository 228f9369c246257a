// The kernel and the process, reached so that the program cannot notice: no errno, no cancellation
// point, and none of the functions that programs wrap or sanitizers intercept.
#ifndef PROFCTL_RUNTIME_SYSTEM_H
#define PROFCTL_RUNTIME_SYSTEM_H

#include "runtime/linkage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

// Throughout the runtime a failure is a negative errno, or this.
enum { NOT_A_REGULAR_FILE = -4096 };

// Takes up to six arguments, and starts again after a signal.
long system_call(long number, ...) INTERNAL(system_call);

// NULL on failure. A descriptor of -1 gives anonymous memory.
void *map_memory(void *address, size_t size, int flags, int file, size_t offset)
    INTERNAL(map_memory);

// Never blocks, follows no link at the end of the path, and is closed by exec.
int open_file(const char *path, int flags) INTERNAL(open_file);
void close_file(int file) INTERNAL(close_file);

#ifdef SYS_fstatat64
#define SYS_STATUS_AT SYS_fstatat64
#else
#define SYS_STATUS_AT SYS_newfstatat
#endif

// Of the path itself, even if it is a link.
static inline int path_status(const char *path, struct stat *status) {
    return (int)system_call(SYS_STATUS_AT, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

static inline int file_status(int file, struct stat *status) {
    return (int)system_call(SYS_STATUS_AT, file, "", status, AT_EMPTY_PATH);
}

static inline void remove_file(const char *path) {
    system_call(SYS_unlinkat, AT_FDCWD, path, 0);
}

// Waits for a lock that is expected to be short: ten seconds at most, so that nothing can hang.
enum { LOCK_PAUSES = 10000 };
static inline void pause_briefly(void) {
    const long millisecond[2] = {0, 1000000};
    system_call(SYS_nanosleep, millisecond, NULL);
}

// `name` ends in '='. NULL if unset or empty, and always in a setuid program.
const char *environment_value(const char *name) INTERNAL(environment_value);

// Never 0. The same in all modules and fork children, and new after an exec.
uint32_t process_image(void) INTERNAL(process_image);
uint64_t random_id(void) INTERNAL(random_id);

#endif

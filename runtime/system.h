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

// These return 0 only for a regular file, and leave what they found in last_status.
extern struct stat last_status INTERNAL(last_status);
int status_at(int file, const char *path, int flags) INTERNAL(status_at);
// Of the path itself, even if it is a link.
int path_status(const char *path) INTERNAL(path_status);
int file_status(int file) INTERNAL(file_status);

// An exclusive flock, with no wait.
int lock_file(int file) INTERNAL(lock_file);

static inline void unmap_memory(const void *address, size_t size) {
    system_call(SYS_munmap, address, size);
}

static inline void remove_file(const char *path) {
    system_call(SYS_unlinkat, AT_FDCWD, path, 0);
}

// Waits for a lock that is expected to be short: ten seconds at most, so that nothing can hang.
enum { LOCK_PAUSES = 10000 };
void pause_briefly(void) INTERNAL(pause_briefly);

// `name` ends in '='. NULL if unset or empty, and always in a setuid program.
const char *environment_value(const char *name) INTERNAL(environment_value);

// Empty on failure. Zeros pad it to HOST_NAME_SIZE.
enum { HOST_NAME_SIZE = 65 };
const char *host_name(void) INTERNAL(host_name);

// Never 0. The same in all modules and fork children, and new after an exec.
uint32_t process_image(void) INTERNAL(process_image);
uint64_t random_id(void) INTERNAL(random_id);

#endif

// The kernel and the process, reached so that the program cannot notice: no errno, no cancellation
// point, and none of the functions that programs wrap or sanitizers intercept.
//
// Throughout the runtime, a failure is a negative errno.
#ifndef PROFCTL_RUNTIME_SYSTEM_H
#define PROFCTL_RUNTIME_SYSTEM_H

#include "runtime/linkage.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// Takes up to six arguments, and starts again after a signal.
long system_call(long number, ...) INTERNAL(system_call);

// NULL on failure. A descriptor of -1 gives anonymous memory.
void *map_memory(void *address, size_t size, int flags, int file, size_t offset)
    INTERNAL(map_memory);

static inline void unmap_memory(const void *address, size_t size) {
    system_call(SYS_munmap, address, size);
}

// Waits for a lock that is expected to be short: ten seconds at most, so that nothing can hang.
enum { LOCK_PAUSES = 10000 };

static inline void pause_briefly(void) {
    const long millisecond[2] = {0, 1000000};
    system_call(SYS_nanosleep, millisecond, NULL);
}

// Whether the program is setuid or setgid. Its environment and its current directory are then
// chosen by someone whom it cannot trust.
bool is_privileged(void) INTERNAL(is_privileged);

// NULL if unset or empty, and always in a privileged program.
const char *environment_value(const char *name) INTERNAL(environment_value);

// Never 0. The same in all modules and fork children, and new after an exec.
uint32_t process_image(void) INTERNAL(process_image);
uint64_t random_id(void) INTERNAL(random_id);

#endif

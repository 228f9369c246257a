#include "runtime/system.h"
#include "runtime/hash.h"

#include <stdarg.h>
#include <time.h>
#include <unistd.h>

long system_call(long number, ...) {
    long words[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);

    int *error = &errno;
    int saved = *error;
    long result;
    // A descriptor is gone even if its close was interrupted.
    do {
        result = syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
        if (result == -1)
            result = -*error;
    } while (result == -EINTR && number != SYS_close);
    *error = saved;
    return result;
}

void *map_memory(void *address, size_t size, int flags, int file, size_t offset) {
    const long protection = PROT_READ | PROT_WRITE;
    long kind = file < 0 ? flags | MAP_ANONYMOUS : flags;
#if defined(__s390x__)
    const long block[] = {(long)address, (long)size, protection, kind, file, (long)offset};
    long result = system_call(SYS_mmap, block);
#elif defined(SYS_mmap2)
    long result = system_call(SYS_mmap2, address, size, protection, kind, file, offset / 4096);
#else
    long result = system_call(SYS_mmap, address, size, protection, kind, (long)file, offset);
#endif
    return (unsigned long)result > -4096UL ? NULL : (void *)result;
}

int open_file(const char *path, int flags) {
    flags |= O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_LARGEFILE;
    return (int)system_call(SYS_openat, AT_FDCWD, path, flags, 0666);
}

void close_file(int file) {
    system_call(SYS_close, file);
}

const char *environment_value(const char *name) {
    for (char **entry = getauxval(AT_SECURE) ? NULL : environ; entry && *entry; entry++) {
        size_t i = 0;
        while (name[i] && name[i] == (*entry)[i])
            i++;
        if (!name[i])
            return (*entry)[i] ? *entry + i : NULL;
    }
    return NULL;
}

uint32_t process_image(void) {
    // These bytes also make the stack's canary, so most of the hash is dropped.
    return (uint32_t)hash_memory(0, (const void *)getauxval(AT_RANDOM), 16) | 1;
}

uint64_t random_id(void) {
    long seed[4] = {0, 0, system_call(SYS_getpid), (long)&seed};
    system_call(SYS_clock_gettime, CLOCK_REALTIME, seed);
    return hash_memory(process_image(), seed, sizeof seed);
}

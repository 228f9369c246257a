#include "runtime/system.h"
#include "format/hash.h"

#include <stdarg.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#if defined(__x86_64__) && defined(__LP64__)
// Goes past the C library, whose syscall() is wrapped by tools that fake files or time.
static long enter_kernel(long number, const long words[6]) {
    __asm__ volatile("mov 24(%[words]), %%r10\n"
                     "mov 32(%[words]), %%r8\n"
                     "mov 40(%[words]), %%r9\n"
                     "syscall"
                     : "+a"(number)
                     : "D"(words[0]), "S"(words[1]), "d"(words[2]), [words] "r"(words)
                     : "rcx", "r8", "r9", "r10", "r11", "memory");
    return number;
}
#else
static long enter_kernel(long number, const long words[6]) {
    int program_errno = errno;
    long result = syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    if (result == -1)
        result = -errno;
    errno = program_errno;
    return result;
}
#endif

long system_call(long number, ...) {
    long words[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);

    long result;
    // A descriptor is gone even if its close was interrupted.
    do
        result = enter_kernel(number, words);
    while (result == -EINTR && number != SYS_close);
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

bool is_privileged(void) {
    return getauxval(AT_SECURE);
}

const char *environment_value(const char *name) {
    if (is_privileged() || !environ)
        return NULL;
    for (char **entry = environ; *entry; entry++) {
        const char *text = *entry;
        size_t i = 0;
        while (name[i] && name[i] == text[i])
            i++;
        if (!name[i] && text[i] == '=')
            return text[i + 1] ? text + i + 1 : NULL;
    }
    return NULL;
}

uint32_t process_image(void) {
    // These bytes also make the stack's canary, so most of the hash is dropped.
    return (uint32_t)hash_bytes(0, (const void *)getauxval(AT_RANDOM), 16) | 1;
}

uint64_t random_id(void) {
    long now[2] = {0, 0};
    system_call(SYS_clock_gettime, CLOCK_REALTIME, now);
    uint64_t seed = (uint64_t)system_call(SYS_getpid) << 32 ^ (uintptr_t)now;
    return hash_bytes(seed ^ process_image(), now, sizeof now);
}

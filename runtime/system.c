#include "runtime/system.h"
#include "runtime/hash.h"

#include <stdarg.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#ifdef SYS_fstatat64
#define SYS_STATUS_AT SYS_fstatat64
#else
#define SYS_STATUS_AT SYS_newfstatat
#endif

// A descriptor is gone even if its close was interrupted, so that call alone is not started again.
#if defined(__x86_64__) && defined(__LP64__)
// A fraction of the size of the portable version, since errno is never involved.
// clang-format off
__asm__(".pushsection .text\n"
        ".globl " SYMBOL_PREFIX "system_call\n"
        ".hidden " SYMBOL_PREFIX "system_call\n"
        ".type " SYMBOL_PREFIX "system_call, @function\n" SYMBOL_PREFIX "system_call:\n"
        "   push %rdi\n"
        "   mov %rsi, %rdi\n"
        "   mov %rdx, %rsi\n"
        "   mov %rcx, %rdx\n"
        "   mov %r8, %r10\n"
        "   mov %r9, %r8\n"
        "   mov 16(%rsp), %r9\n"
        "1: mov (%rsp), %eax\n"
        "   syscall\n"
        "   cmpl $" TO_STRING(SYS_close) ", (%rsp)\n"
        "   je 2f\n"
        "   cmp $-" TO_STRING(EINTR) ", %rax\n"
        "   je 1b\n"
        "2: pop %rdi\n"
        "   ret\n"
        ".size " SYMBOL_PREFIX "system_call, . - " SYMBOL_PREFIX "system_call\n"
        ".popsection");
// clang-format on
#else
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
    do {
        result = syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
        if (result == -1)
            result = -*error;
    } while (result == -EINTR && number != SYS_close);
    *error = saved;
    return result;
}
#endif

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

struct stat last_status;

OUT_OF_LINE int status_at(int file, const char *path, int flags) {
    int error = (int)system_call(SYS_STATUS_AT, file, path, &last_status, flags);
    return error || S_ISREG(last_status.st_mode) ? error : NOT_A_REGULAR_FILE;
}

int path_status(const char *path) {
    return status_at(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW);
}

int file_status(int file) {
    return status_at(file, "", AT_EMPTY_PATH);
}

int lock_file(int file) {
    return (int)system_call(SYS_flock, file, LOCK_EX | LOCK_NB);
}

void pause_briefly(void) {
    static const long millisecond[2] = {0, 1000000};
    system_call(SYS_nanosleep, millisecond, NULL);
}

const char *host_name(void) {
    static struct utsname host;
    _Static_assert(sizeof host.nodename == HOST_NAME_SIZE, "as on every Linux");
    system_call(SYS_uname, &host);
    return host.nodename;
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

OUT_OF_LINE uint32_t process_image(void) {
    // These bytes also make the stack's canary, so most of the hash is dropped.
    return (uint32_t)hash_memory(0, (const void *)getauxval(AT_RANDOM), 16) | 1;
}

uint64_t random_id(void) {
    long now[2] = {0, 0};
    system_call(SYS_clock_gettime, CLOCK_REALTIME, now);
    uint64_t seed = (uint64_t)system_call(SYS_getpid) << 32 ^ (uintptr_t)now;
    return hash_memory(seed ^ process_image(), now, sizeof now);
}

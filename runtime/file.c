#include "runtime/file.h"

#include <signal.h>
#include <sys/file.h>

#ifdef SYS_fstatat64
#define SYS_STATUS_AT SYS_fstatat64
#else
#define SYS_STATUS_AT SYS_newfstatat
#endif

int open_file(const struct path *path, int flags) {
    if (path->error)
        return path->error;
    flags |= O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_LARGEFILE;
    return (int)system_call(SYS_openat, AT_FDCWD, path->text, flags, 0666);
}

void close_file(int file) {
    if (file >= 0)
        system_call(SYS_close, file);
}

int status_at(int file, const char *path, int flags, struct stat *status) {
    int error = (int)system_call(SYS_STATUS_AT, file, path, status, flags);
    if (error)
        return error;
    return S_ISREG(status->st_mode) ? 0 : NOT_A_REGULAR_FILE;
}

int path_status(const struct path *path, struct stat *status) {
    if (path->error)
        return path->error;
    return status_at(AT_FDCWD, path->text, AT_SYMLINK_NOFOLLOW, status);
}

int lock_file(int file) {
    return (int)system_call(SYS_flock, file, LOCK_EX | LOCK_NB);
}

// A set of signals as the kernel has it.
static const unsigned long write_signals[8 / sizeof(long)] = {1UL << (SIGPIPE - 1) |
                                                              1UL << (SIGXFSZ - 1)};

void quiet_begin(struct quiet *quiet) {
    quiet->began = !system_call(SYS_rt_sigprocmask, SIG_BLOCK, write_signals, quiet->program_mask,
                                sizeof write_signals);
}

void quiet_end(const struct quiet *quiet, int error) {
    const long no_wait[2] = {0, 0};
    if (error == -EPIPE || error == -EFBIG)
        system_call(SYS_rt_sigtimedwait, write_signals, NULL, no_wait, sizeof write_signals);
    if (quiet->began)
        system_call(SYS_rt_sigprocmask, SIG_SETMASK, quiet->program_mask, NULL,
                    sizeof write_signals);
}

int write_all(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        long written = system_call(SYS_write, file, (const char *)data + done, size - done);
        if (written <= 0)
            return written ? (int)written : -EIO;
        done += (size_t)written;
    }
    return 0;
}

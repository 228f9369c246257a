// Every way in which libc tells a file's time. All programs get the true time of a backdated file,
// and a build tool gets what profctl decides (build_tool.c).
#include "intercept/backdate.h"
#include "intercept/preload/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

// Returns what the call should. `path` is NULL unless it is from the current directory, and with
// links followed: only so does a build tool look at its targets.
static int adjust(const char *path, mode_t mode, struct timespec *time) {
    if (!interception_has_build(&interception) || !S_ISREG(mode))
        return 0;
    int saved_errno = errno;
    enum view view = path ? build_tool_view(path, *time) : VIEW_TRUE;
    if (view == VIEW_ANCIENT)
        *time = ANCIENT_TIME;
    else if (view == VIEW_TRUE)
        backdate_resolve(interception.dir, time);
    errno = view == VIEW_MISSING ? ENOENT : saved_errno;
    return view == VIEW_MISSING ? -1 : 0;
}

#define FOLLOWED (directory == AT_FDCWD && !(flags & AT_SYMLINK_NOFOLLOW) ? path : NULL)
#define LIST(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): these are names and lists.
#define DEFINE(name, target, parameters, arguments)                                                \
    EXPORTED int name parameters;                                                                  \
    int name parameters {                                                                          \
        int result = NEXT(name) arguments;                                                         \
        return result ? result : adjust(target, status->st_mode, &status->st_mtim);                \
    }

// Each has a form for large files. Programs built before glibc 2.33 call the versioned ones.
#define DEFINE_ALL(name, versioned, target, before, after, arguments)                              \
    DEFINE(name, target, (LIST before, struct stat * status LIST after), arguments)                \
    DEFINE(name##64, target, (LIST before, struct stat64 * status LIST after), arguments)          \
    DEFINE(versioned, target, (int version, LIST before, struct stat *status LIST after),          \
           (version, LIST arguments))                                                              \
    DEFINE(versioned##64, target, (int version, LIST before, struct stat64 *status LIST after),    \
           (version, LIST arguments))
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
// NOLINTBEGIN(readability-redundant-declaration): libc declares only some.
DEFINE_ALL(stat, __xstat, path, (const char *path), (), (path, status))
DEFINE_ALL(lstat, __lxstat, NULL, (const char *path), (), (path, status))
DEFINE_ALL(fstat, __fxstat, NULL, (int fd), (), (fd, status))
DEFINE_ALL(fstatat, __fxstatat, FOLLOWED, (int directory, const char *path), (, int flags),
           (directory, path, status, flags))
// NOLINTEND(readability-redundant-declaration)

EXPORTED int statx(int directory, const char *path, int flags, unsigned mask,
                   struct statx *status) {
    int result = NEXT(statx)(directory, path, flags, mask, status);
    if (result != 0)
        return result;
    struct timespec time = {status->stx_mtime.tv_sec, status->stx_mtime.tv_nsec};
    result = adjust(FOLLOWED, status->stx_mode, &time);
    status->stx_mtime.tv_sec = time.tv_sec;
    status->stx_mtime.tv_nsec = time.tv_nsec;
    return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

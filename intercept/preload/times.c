// The modification times that build tools see; cli/warm/warm.h gives the rules.
#include "intercept/preload/preload.h"
#include "intercept/watch.h"

#include "format/hash.h"
#include "format/search.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct watch_header *table;
static size_t entry_count;

void times_start(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" WATCH_TABLE, interception.dir);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    off_t size = lseek(fd, 0, SEEK_END);
    const struct watch_header *header = size >= (off_t)sizeof *header
                                            ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0)
                                            : MAP_FAILED;
    close(fd);
    if (header != MAP_FAILED && header->version == WATCH_VERSION) {
        entry_count = (size - sizeof *header) / sizeof(struct watch_entry);
        table = header;
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): programs built before glibc 2.33 call these.
int __xstat(int version, const char *path, struct stat *status);
int __xstat64(int version, const char *path, struct stat64 *status);
// NOLINTEND(bugprone-reserved-identifier)

bool real_time(int directory, const char *path, struct timespec *time) {
    struct statx status;
    if (NEXT(statx)(directory, path, 0, STATX_MTIME, &status) != 0)
        return false;
    *time = (struct timespec){status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec};
    return true;
}

bool backdate_path(struct timespec time, char path[PATH_MAX]) {
    return time.tv_sec >= BACKDATE_FIRST_SECOND &&
           time.tv_sec < BACKDATE_FIRST_SECOND + BACKDATE_SECONDS &&
           snprintf(path, PATH_MAX, "%s/" BACKDATE_FOLDER "/" BACKDATE_NAME_FORMAT,
                    interception.dir, (long long)time.tv_sec, time.tv_nsec) < PATH_MAX;
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

// A tree that meets a key for the first time has nothing that was made under it before this build.
static struct timespec time_of_key(uint64_t key) {
    struct timespec time = {(time_t)table->seconds, (long)table->nanoseconds};
    char path[PATH_MAX];
    uint64_t tree = getcwd(path, sizeof path) ? hash_bytes(0, path, strlen(path)) : 0;
    snprintf(path, sizeof path, "%s/" SINCE_FOLDER "/%016" PRIx64 "-%016" PRIx64, interception.dir,
             key, tree);
    if (real_time(AT_FDCWD, path, &time))
        return time;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0) {
        futimens(fd, (struct timespec[]){time, time});
        close(fd);
    }
    return time;
}

static uint64_t key_of_source(uint64_t device, uint64_t inode) {
    const struct watch_entry *entries = (const void *)(table + 1);
    size_t low = COUNT_LEADING(entry, entries, entry_count, entry->inode < inode);
    for (; low < entry_count && entries[low].inode == inode; low++)
        if (entries[low].device == device)
            return entries[low].key;
    return 0;
}

static bool is_own_module(int directory, const char *path, mode_t mode) {
    if (!(mode & S_IXUSR) || starts_with(path, "/usr/bin/") || starts_with(path, "/usr/lib"))
        return false;
    char magic[SELFMAG];
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_elf = read(fd, magic, SELFMAG) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0;
    close(fd);
    return is_elf;
}

static uint64_t key_of_output(int directory, const char *path, mode_t mode) {
    if (ends_with(path, ".o") || ends_with(path, ".lo") || ends_with(path, ".obj"))
        return table->objects_key;
    return table->modules_key && is_own_module(directory, path, mode) ? table->modules_key : 0;
}

static void adjust(int directory, const char *path, mode_t mode, uint64_t device, uint64_t inode,
                   struct timespec *time) {
    if (!table || !S_ISREG(mode))
        return;
    int saved_errno = errno;
    char backdate[PATH_MAX];
    uint64_t key = key_of_source(device, inode);
    if (key) {
        struct timespec since = time_of_key(key);
        if (is_before(*time, since))
            *time = since;
    } else if (backdate_path(*time, backdate)) {
        if (real_time(AT_FDCWD, backdate, time))
            utimensat(AT_FDCWD, backdate, (struct timespec[]){*time, {.tv_nsec = UTIME_OMIT}}, 0);
    } else if ((key = key_of_output(directory, path, mode)) && is_before(*time, time_of_key(key))) {
        *time = (struct timespec){.tv_sec = 1}; // 0 means "missing" to Ninja
    }
    errno = saved_errno;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own.
#define DEFINE_STAT(name, directory, parameters, arguments)                                        \
    EXPORTED int name parameters {                                                                 \
        int result = NEXT(name) arguments;                                                         \
        if (result == 0)                                                                           \
            adjust(directory, path, status->st_mode, status->st_dev, status->st_ino,               \
                   &status->st_mtim);                                                              \
        return result;                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
DEFINE_STAT(stat, AT_FDCWD, (const char *path, struct stat *status), (path, status))
DEFINE_STAT(stat64, AT_FDCWD, (const char *path, struct stat64 *status), (path, status))
DEFINE_STAT(__xstat, AT_FDCWD, (int version, const char *path, struct stat *status),
            (version, path, status))
DEFINE_STAT(__xstat64, AT_FDCWD, (int version, const char *path, struct stat64 *status),
            (version, path, status))
DEFINE_STAT(fstatat, directory, (int directory, const char *path, struct stat *status, int flags),
            (directory, path, status, flags))
DEFINE_STAT(fstatat64, directory,
            (int directory, const char *path, struct stat64 *status, int flags),
            (directory, path, status, flags))
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

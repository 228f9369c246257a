#include "intercept/backdate.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

bool time_on_disk(const char *path, struct timespec *time) {
    struct statx status;
    if (syscall(SYS_statx, AT_FDCWD, path, 0, STATX_MTIME, &status) != 0)
        return false;
    *time = (struct timespec){status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec};
    return true;
}

// Returns the entry's name, which ends its path.
static const char *find_entry(const char *dir, struct timespec backdate, char entry[PATH_MAX]) {
    snprintf(entry, PATH_MAX, "%s/" BACKDATE_FOLDER "/%lld.%09ld", dir, (long long)backdate.tv_sec,
             backdate.tv_nsec);
    return strrchr(entry, '/') + 1;
}

bool backdate_resolve(const char *dir, struct timespec *time) {
    char entry[PATH_MAX];
    if (!may_be_backdate(*time))
        return false;
    find_entry(dir, *time, entry);
    return time_on_disk(entry, time);
}

static bool set_time(const char *path, struct timespec time) {
    return utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, time}, 0) == 0;
}

static bool write_entry(const char *entry, const char *path, struct timespec true_time) {
    char real[PATH_MAX];
    int fd = realpath(path, real) ? open(entry, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    if (fd < 0)
        return false;
    bool written = write(fd, real, strlen(real)) == (ssize_t)strlen(real);
    return close(fd) == 0 && written && set_time(entry, true_time);
}

static const char *find_claim(const char *dir, enum era era, char claim[PATH_MAX]) {
    snprintf(claim, PATH_MAX, "%s/" BACKDATE_FOLDER "/era-%d", dir, era);
    return claim;
}

void backdate_claim_era(const char *dir, enum era era) {
    char claim[PATH_MAX];
    int fd = era == ERA_1980
                 ? -1
                 : open(find_claim(dir, era, claim), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd >= 0)
        close(fd);
}

enum era backdate_claimed_era(const char *dir) {
    char claim[PATH_MAX];
    return access(find_claim(dir, ERA_FIRST_SECOND, claim), F_OK) == 0 ? ERA_FIRST_SECOND
           : access(find_claim(dir, ERA_1970, claim), F_OK) == 0       ? ERA_1970
                                                                       : ERA_1980;
}

bool backdate_apply(const char *dir, const char *path, enum era era,
                    char name[BACKDATE_NAME_SIZE]) {
    struct timespec backdate, true_time;
    char entry[PATH_MAX];
    if (!time_on_disk(path, &backdate))
        return false;
    true_time = backdate;
    for (bool is_entered = backdate_resolve(dir, &true_time); !is_entered;) {
        unsigned random[2];
        if (getrandom(random, sizeof random, 0) < 0)
            return false;
        backdate = (struct timespec){era == ERA_FIRST_SECOND ? 0 : era + random[0] % ERA_SECONDS,
                                     random[1] % 1000000000};
        // The entry is named after the time as the file system rounds it.
        if (!set_time(path, backdate) || !time_on_disk(path, &backdate))
            return false;
        find_entry(dir, backdate, entry);
        is_entered = may_be_backdate(backdate) && access(entry, F_OK) != 0;
        // With coarse times, one second has no room.
        era = era == ERA_FIRST_SECOND ? ERA_1970 : era;
        if (is_entered && !write_entry(entry, path, true_time))
            return false;
    }
    snprintf(name, BACKDATE_NAME_SIZE, "%s", find_entry(dir, backdate, entry));
    return true;
}

bool backdate_meet(const char *dir, const char *path) {
    struct timespec backdate, true_time;
    char entry[PATH_MAX], draft[PATH_MAX + 16];
    if (!time_on_disk(path, &backdate) || !may_be_backdate(backdate))
        return false;
    find_entry(dir, backdate, entry);
    if (!time_on_disk(entry, &true_time))
        return false;
    // Other processes read the entry's time meanwhile, so it is replaced whole.
    snprintf(draft, sizeof draft, "%s-%d", entry, getpid());
    if (!write_entry(draft, path, true_time) || rename(draft, entry) != 0)
        unlink(draft);
    return true;
}

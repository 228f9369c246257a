// The false time that an instrumented file has on disk, and the entry in the results directory that
// keeps its true one. cli/warm/warm.h says why. Nothing here uses the heap or libc's stat.
#ifndef PROFCTL_INTERCEPT_BACKDATE_H
#define PROFCTL_INTERCEPT_BACKDATE_H

#include <limits.h>
#include <stdbool.h>
#include <time.h>

// An entry is named SECONDS.NANOSECONDS after the backdate, which is drawn at random. Its own time
// is the true one, it holds the file's path, and its change time is when the file was last met.
#define BACKDATE_FOLDER "warm/stamps"
enum { BACKDATE_NAME_SIZE = 32 };

// Backdates lie in the 48 days after one of these, or within the first second. Zip archives can
// hold no time before 1980, so the earlier eras are only for sources that are older than that. Nix,
// for one, dates every source 1.
enum era { ERA_FIRST_SECOND = 0, ERA_1970 = 1 << 20, ERA_1980 = 315792000 };
enum { ERA_SECONDS = 1 << 22 };

static inline bool may_be_backdate(struct timespec time) {
    return (time.tv_sec == ERA_FIRST_SECOND && time.tv_nsec) ||
           (time.tv_sec >= ERA_1970 && time.tv_sec < ERA_1970 + ERA_SECONDS) ||
           (time.tv_sec >= ERA_1980 && time.tv_sec < ERA_1980 + ERA_SECONDS);
}

// False if there is no such file.
bool time_on_disk(const char *path, struct timespec *time);

// Replaces a backdate by the true time. False if it is none that the directory knows.
bool backdate_resolve(const char *dir, struct timespec *time);

// A copy does not know its sources, so it gets the earliest era that a compile has claimed.
void backdate_claim_era(const char *dir, enum era era);
enum era backdate_claimed_era(const char *dir);

// Backdates the file, unless it is already, and gives the entry's name. Sets errno if it fails.
bool backdate_apply(const char *dir, const char *path, enum era era, char name[BACKDATE_NAME_SIZE]);

// Notes that the file is in use, and where: the build may have moved it. False if it has no entry.
bool backdate_meet(const char *dir, const char *path);

#endif

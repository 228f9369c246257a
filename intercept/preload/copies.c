// Backdates the instrumented files that a tool wrote, as it ends: those of strip, objcopy, ar or
// cp. Waiting until the build tool looks at them would leave them trusted if the build is killed
// first.
#include "intercept/archive.h"
#include "intercept/backdate.h"
#include "intercept/contents.h"
#include "intercept/preload/preload.h"

#include <sys/stat.h>
#include <unistd.h>

static char *const *arguments;
static char standard_output[PATH_MAX]; // by the end, it is closed
static struct timespec began;

void copies_start(char *const *argv) {
    arguments = argv;
    clock_gettime(CLOCK_REALTIME_COARSE, &began); // the clock that files are dated by
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size)
        (void)!readlink("/proc/self/fd/1", standard_output, sizeof standard_output - 1);
}

// The change time is the one that `cp -p` and `mv` renew too.
static bool was_touched(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_ctim.tv_sec != began.tv_sec ? status.st_ctim.tv_sec > began.tv_sec
                                                  : status.st_ctim.tv_nsec >= began.tv_nsec);
}

static bool is_instrumented_member(const struct archive_member *member, void *context) {
    (void)context;
    return part_is_instrumented(member->fd, member->start, member->size);
}

static void backdate_if_instrumented(const char *path) {
    char name[BACKDATE_NAME_SIZE];
    if (!was_touched(path) || backdate_meet(interception.dir, path) || !is_compiled(path) ||
        !is_instrumented(path))
        return;
    archive_undate_members(path, is_instrumented_member, NULL);
    backdate_apply(interception.dir, path, backdate_claimed_era(interception.dir), name);
}

__attribute__((destructor)) static void backdate_copies(void) {
    for (char *const *path = arguments; path && *path; path++)
        backdate_if_instrumented(*path);
    if (*standard_output)
        backdate_if_instrumented(standard_output);
}

// Backdates the instrumented files that a tool wrote, as it ends: those of strip, objcopy, ar or
// cp. Waiting until the build tool looks at them would leave them trusted if the build is killed
// first.
#include "intercept/backdate.h"
#include "intercept/contents.h"
#include "intercept/preload/preload.h"

#include <sys/stat.h>

static char *const *arguments;
static struct timespec began;

void copies_start(char *const *argv) {
    arguments = argv;
    clock_gettime(CLOCK_REALTIME_COARSE, &began); // the clock that files are dated by
}

// The change time is the one that `cp -p` and `mv` renew too.
static bool was_touched(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_ctim.tv_sec != began.tv_sec ? status.st_ctim.tv_sec > began.tv_sec
                                                  : status.st_ctim.tv_nsec >= began.tv_nsec);
}

__attribute__((destructor)) static void backdate_copies(void) {
    char name[BACKDATE_NAME_SIZE];
    for (char *const *path = arguments; path && *path; path++)
        if (was_touched(*path) && !backdate_meet(interception.dir, *path) && is_compiled(*path) &&
            is_instrumented(*path))
            backdate_apply(interception.dir, *path, ERA_1980, name);
}

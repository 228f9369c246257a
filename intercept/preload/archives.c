// Notes the archives that a build may write, for cli/warm/archives.h.
#include "intercept/preload/preload.h"
#include "intercept/watch.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void note(const char *archive) {
    char folder[PATH_MAX] = "", path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/" ARCHIVE_LIST, interception.dir);
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
    if (fd < 0)
        return;
    // One write, so that the notes of parallel jobs do not mix.
    if (archive[0] == '/' || getcwd(folder, sizeof folder)) {
        snprintf(path, sizeof path, "%s/%s", folder, archive);
        (void)!write(fd, path, strlen(path) + 1);
    }
    close(fd);
}

void archives_start(char *const *argv) {
    while (*argv && !ends_with(*argv, ".a"))
        argv++;
    if (*argv)
        note(*argv);
}

// Keeps track of backdates when a build renames files.
#include "intercept/names.h"
#include "intercept/preload/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// make knows a libtool object only by the text file NAME.lo, which libtool renames into place after
// the compile. It inherits the backdate of the real object.
static void backdate_libtool_object(int directory, const char *draft) {
    const char *name = name_of(draft);
    int folder_length = (int)(name - draft), stem_length = (int)(strlen(name) - strlen(".loT"));
    static const char *const places[] = {".libs/", ""};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char path[PATH_MAX];
        struct timespec time;
        snprintf(path, sizeof path, "%.*s%s%.*s.o", folder_length, draft, places[i], stem_length,
                 name);
        if (!real_time(directory, path, &time))
            continue;
        if (backdate_path(time, path))
            utimensat(directory, draft, (struct timespec[]){time, time}, 0);
        return;
    }
}

static void note_new_path(const char *path) {
    char backdate[PATH_MAX], real[PATH_MAX];
    struct timespec time;
    if (!real_time(AT_FDCWD, path, &time) || !backdate_path(time, backdate) ||
        !real_time(AT_FDCWD, backdate, &time) || !realpath(path, real))
        return;
    int fd = open(backdate, O_WRONLY | O_TRUNC | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    dprintf(fd, "%s", real);
    futimens(fd, (struct timespec[]){time, time});
    close(fd);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own.
#define DEFINE_RENAME(name, from_directory, to_directory, parameters, arguments)                   \
    EXPORTED int name parameters {                                                                 \
        int saved_errno = errno;                                                                   \
        bool is_libtool_draft = interception.dir && ends_with(from, ".loT");                       \
        if (is_libtool_draft)                                                                      \
            backdate_libtool_object(from_directory, from);                                         \
        int result = NEXT(name) arguments;                                                         \
        if (result != 0)                                                                           \
            return result;                                                                         \
        if (interception.dir && !is_libtool_draft && (to_directory) == AT_FDCWD)                   \
            note_new_path(to);                                                                     \
        errno = saved_errno;                                                                       \
        return 0;                                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
DEFINE_RENAME(renameat, from_directory, to_directory,
              (int from_directory, const char *from, int to_directory, const char *to),
              (from_directory, from, to_directory, to))
DEFINE_RENAME(renameat2, from_directory, to_directory,
              (int from_directory, const char *from, int to_directory, const char *to,
               unsigned flags),
              (from_directory, from, to_directory, to, flags))
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

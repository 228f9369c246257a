// The interposer: a library that LD_PRELOAD puts into the tools of a build. It hands compilers to
// `profctl cc` (exec.c), and adjusts the times that make and Ninja see (times.c, moves.c).
#ifndef PROFCTL_INTERCEPT_PRELOAD_PRELOAD_H
#define PROFCTL_INTERCEPT_PRELOAD_PRELOAD_H

#include "format/affix.h"
#include "intercept/interception.h"

#include <dlfcn.h>
#include <limits.h>
#include <stddef.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))

// The function of this name that the interposer displaces.
#define NEXT(name)                                                                                 \
    __extension__({                                                                                \
        static __typeof__(name) *next_;                                                            \
        if (!next_)                                                                                \
            next_ = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                   \
        next_;                                                                                     \
    })

// All NULL outside an interception, and then every hook does nothing.
extern struct interception interception;
extern const char *interception_entry; // NAME=VALUE

void exec_start(void);
void times_start(void);
void archives_start(char *const *argv);

// False if the time is no backdate.
bool backdate_path(struct timespec time, char path[PATH_MAX]);
// The time on disk. False if there is no such file.
bool real_time(int directory, const char *path, struct timespec *time);

#endif

// GCC turns calls of the exec functions into these, so that ordinary profiles are written first.
#include "runtime/run.h"

#include <stdarg.h>
#include <unistd.h>

static void flush(void) {
    // In a fork child, the loader's lock may be held by a thread that is gone.
    if (run.forked)
        run_control(RUN_FLUSH);
    else
        every_module(RUN_FLUSH);
}

int __gcov_execv(const char *path, char *const arguments[]) {
    flush();
    return execv(path, arguments);
}

int __gcov_execvp(const char *name, char *const arguments[]) {
    flush();
    return execvp(name, arguments);
}

int __gcov_execve(const char *path, char *const arguments[], char *const environment[]) {
    flush();
    return execve(path, arguments, environment);
}

enum variant { PLAIN, SEARCH_PATH, WITH_ENVIRONMENT };

static int exec_list(enum variant variant, const char *path, char *first, va_list rest) {
    size_t count = 1;
    va_list counted;
    va_copy(counted, rest);
    for (char *argument = first; argument; argument = va_arg(counted, char *))
        count++;
    va_end(counted);

    char *arguments[count];
    arguments[0] = first;
    for (size_t i = 1; i < count; i++)
        arguments[i] = va_arg(rest, char *);
    if (variant == WITH_ENVIRONMENT)
        return __gcov_execve(path, arguments, va_arg(rest, char **));
    return variant == SEARCH_PATH ? __gcov_execvp(path, arguments) : __gcov_execv(path, arguments);
}

#define DEFINE_EXEC_LIST(name, variant)                                                            \
    int name(const char *path, char *first, ...) {                                                 \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(variant, path, first, rest);                                        \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

DEFINE_EXEC_LIST(__gcov_execl, PLAIN)
DEFINE_EXEC_LIST(__gcov_execlp, SEARCH_PATH)
DEFINE_EXEC_LIST(__gcov_execle, WITH_ENVIRONMENT)

// What the processes of an intercepted build know about it. It travels in one variable, which the
// interposer takes out of each process's environment and puts back into each child's.
#ifndef PROFCTL_INTERCEPT_INTERCEPTION_H
#define PROFCTL_INTERCEPT_INTERCEPTION_H

#include <stdbool.h>

#define INTERCEPTION_VARIABLE "PROFCTL_INTERCEPT"
// Beside it for a program under test, which is only to see true times.
#define OBSERVER_ENTRY "PROFCTL_OBSERVE=1"
#define PRELOAD_VARIABLE "LD_PRELOAD"

struct interception {
    const char *dir;      // the results directory
    const char *launcher; // the profctl command, or "" if there is no build to go on with
    const char *library;  // the interposer, by a path that LD_PRELOAD can hold
    const char *root;     // of the project
    const char *path;     // PATH when the build began
    const char *server;   // the name of the socket that answers questions; see question.h
};

// Without one, the interposer only names tests, and leaves compilers and file times alone.
static inline bool interception_has_build(const struct interception *interception) {
    return interception->launcher && *interception->launcher;
}

// The variable's value, which the caller frees; NULL without memory.
char *interception_encode(const struct interception *interception);
// The interception points into `value`, which is altered.
bool interception_decode(char *value, struct interception *interception);

#endif

// Calls a function in each fork child.
#ifndef PROFCTL_RUNTIME_FORK_H
#define PROFCTL_RUNTIME_FORK_H

#include "runtime/linkage.h"

#include <pthread.h>
#include <stdbool.h>

#ifdef __GLIBC__
// Before glibc 2.28, pthread_atfork needs -pthread.
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void), void *dso);
extern char dso_handle[] HIDDEN_AS("__dso_handle") __attribute__((weak));
#endif

// If `until_unloaded`, the handler is removed among the module's destructors.
static inline void on_fork(void (*handler)(void), bool until_unloaded) {
#ifdef __GLIBC__
    __register_atfork(NULL, NULL, handler, until_unloaded ? dso_handle : NULL);
#else
    (void)until_unloaded;
    pthread_atfork(NULL, NULL, handler);
#endif
}

#endif

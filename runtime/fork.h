// Calls a function in each fork child.
#ifndef PROFCTL_RUNTIME_FORK_H
#define PROFCTL_RUNTIME_FORK_H

#include "runtime/linkage.h"

#include <pthread.h>
#include <stdbool.h>

#ifdef __GLIBC__
// Before glibc 2.28, pthread_atfork needs -pthread.
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void), void *dso);
void __cxa_finalize(void *dso);
extern char dso_handle[] HIDDEN_AS("__dso_handle") __attribute__((weak));
#define MODULE_OWNER dso_handle
#else
#define MODULE_OWNER NULL
#endif

// The handler is removed by forget_fork_handlers(owner). With the owner MODULE_OWNER, the module's
// start files do that when it is unloaded, and with NULL it stays.
static inline void on_fork(void (*handler)(void), void *owner) {
#ifdef __GLIBC__
    __register_atfork(NULL, NULL, handler, owner);
#else
    (void)owner;
    pthread_atfork(NULL, NULL, handler);
#endif
}

static inline void forget_fork_handlers(void *owner) {
#ifdef __GLIBC__
    __cxa_finalize(owner);
#else
    (void)owner;
#endif
}

#endif

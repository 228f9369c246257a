// Where C libraries differ. One runtime serves both glibc and musl, since musl-gcc and its like are
// the system's compiler with other options, and nothing in a compiler's name says so.
#ifndef PROFCTL_RUNTIME_LIBC_H
#define PROFCTL_RUNTIME_LIBC_H

#include "runtime/linkage.h"

#include <stdbool.h>

// The program's C library, which need not be the one whose headers built the runtime.
bool is_glibc(void) INTERNAL(is_glibc);

// Calls the handler in each fork child, until forget_fork_handlers(owner). With the owner
// MODULE_OWNER, the module's start files do that when it is unloaded, and with NULL it stays.
// musl never unloads a library, so there every handler stays.
void on_fork(void (*handler)(void), void *owner) INTERNAL(on_fork);
void forget_fork_handlers(void *owner) INTERNAL(forget_fork_handlers);

extern char dso_handle[] HIDDEN_AS("__dso_handle") __attribute__((weak));
#define MODULE_OWNER dso_handle

#endif

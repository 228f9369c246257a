// Keeps a failed write from raising SIGPIPE or SIGXFSZ, which would kill the program.
#ifndef PROFCTL_RUNTIME_QUIET_H
#define PROFCTL_RUNTIME_QUIET_H

#include "runtime/system.h"

#include <signal.h>

enum { SIGNAL_WORDS = 8 / sizeof(long) };
static const unsigned long write_signals[SIGNAL_WORDS] = {1UL << (SIGPIPE - 1) |
                                                          1UL << (SIGXFSZ - 1)};

// Returns whether `saved` now holds the earlier mask.
static inline bool quiet_begin(unsigned long *saved) {
    return !system_call(SYS_rt_sigprocmask, SIG_BLOCK, write_signals, saved, sizeof write_signals);
}

// `error` is that of the writes in between.
static inline void quiet_end(bool began, const unsigned long *saved, long error) {
    static long no_wait[2];
    if (error == -EPIPE || error == -EFBIG)
        system_call(SYS_rt_sigtimedwait, write_signals, NULL, no_wait, sizeof write_signals);
    if (began)
        system_call(SYS_rt_sigprocmask, SIG_SETMASK, saved, NULL, sizeof write_signals);
}

#endif

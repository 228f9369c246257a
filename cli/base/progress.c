#include "cli/base/progress.h"

#include "cli/base/text.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 300, INTERVAL_MS = 100 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    const char *what; // NULL if there is no terminal to draw on
    size_t done, total;
    uint64_t next_draw;
    bool drawn;
} progress;

static uint64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress_begin(const char *what, size_t total) {
    progress_end();
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && equal(terminal, "dumb")))
        return;
    progress.what = what;
    progress.done = 0;
    progress.total = total;
    progress.next_draw = milliseconds() + FIRST_DELAY_MS;
}

void progress_advance(void) {
    if (!progress.what)
        return;
    pthread_mutex_lock(&lock);
    progress.done++;
    uint64_t now = milliseconds();
    if (now >= progress.next_draw) {
        fprintf(stderr, "\rprofctl: %s: %zu of %zu\033[K", progress.what, progress.done,
                progress.total);
        progress.next_draw = now + INTERVAL_MS;
        progress.drawn = true;
    }
    pthread_mutex_unlock(&lock);
}

void progress_end(void) {
    if (progress.drawn)
        fputs("\r\033[K", stderr);
    progress.what = NULL;
    progress.drawn = false;
}

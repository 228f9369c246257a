// What the hot programs share.
#ifndef PROFCTL_BENCH_PROGRAMS_TIMING_H
#define PROFCTL_BENCH_PROGRAMS_TIMING_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { THREAD_LIMIT = 16 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// With a count of "1", no thread is started.
static void print_time_in_threads(void *work(void *), const char *count_text) {
    long count = strtol(count_text, NULL, 10) % THREAD_LIMIT;
    double start = now();
    pthread_t threads[THREAD_LIMIT];
    for (long i = 1; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, NULL))
            abort();
    work(NULL);
    for (long i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%f\n", now() - start);
}

#endif

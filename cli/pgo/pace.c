#include "cli/pgo/pace.h"

#include "cli/base/text.h"
#include "format/hash.h"

#include <sys/resource.h>
#include <time.h>

enum { SORTED_COUNT = 200000 };

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

struct times times_now(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    double children = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                      (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    return (struct times){{[TIME_CPU] = children + read_clock(CLOCK_PROCESS_CPUTIME_ID),
                           [TIME_ELAPSED] = read_clock(CLOCK_MONOTONIC)}};
}

struct times times_since(struct times start) {
    struct times times = times_now();
    for (enum time_kind kind = 0; kind < TIME_KIND_COUNT; kind++)
        times.seconds[kind] -= start.seconds[kind];
    return times;
}

static int ascending(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

// Sorting has the calls, branches and memory traffic of an ordinary program.
struct times pace_measure(void) {
    uint64_t *numbers = xcalloc(SORTED_COUNT, sizeof *numbers);
    for (size_t i = 1; i < SORTED_COUNT; i++)
        numbers[i] = hash_word(numbers[i - 1], i);
    struct times start = times_now();
    qsort(numbers, SORTED_COUNT, sizeof *numbers, ascending);
    struct times times = times_since(start);
    free(numbers);
    return times;
}

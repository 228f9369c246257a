// What two series of times say about a change in speed, and how far noise could explain it.
#ifndef PROFCTL_CLI_PGO_TIMINGS_H
#define PROFCTL_CLI_PGO_TIMINGS_H

#include "cli/base/array.h"

// With fewer runs, no result can reach the confidence below.
enum { TIMINGS_LEAST = 5, TIMINGS_MOST = 1000 };

// In seconds.
struct timings {
    ARRAY_FIELDS(double);
};

// Ratios of the new time to the old. The true one lies from `low` to `high` with 99% confidence, if
// the runs were independent and the machine was as busy during both series.
struct time_ratio {
    double low, middle, high;
};

double timings_median(const struct timings *timings);
struct time_ratio timings_compare(const struct timings *old, const struct timings *new);

#endif

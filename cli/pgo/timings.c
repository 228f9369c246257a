// Times are not normally distributed: a run can be much slower than usual, but hardly faster. So
// this goes by ranks. It sorts the ratios of every new time to every old one. Their median is the
// Hodges-Lehmann estimate, and the Mann-Whitney test says how many to drop at each end.
#include "cli/pgo/timings.h"

#include "cli/base/text.h"

static const double z_of_99_percent = 2.576;
static const double clock_resolution = 1e-6;

static int ascending(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

static double median_of_sorted(const struct timings *sorted) {
    return (sorted->items[(sorted->count - 1) / 2] + sorted->items[sorted->count / 2]) / 2;
}

double timings_median(const struct timings *timings) {
    size_t size = timings->count * sizeof *timings->items;
    struct timings sorted = {.items = xmemdup(timings->items, size, size), .count = timings->count};
    ARRAY_SORT(&sorted, ascending);
    double median = median_of_sorted(&sorted);
    ARRAY_FREE(&sorted);
    return median;
}

// The largest statistic that is significant, by the normal approximation with a correction for
// continuity, which errs towards a wider range.
static size_t ratios_to_drop(double old_count, double new_count) {
    double mean = old_count * new_count / 2, variance = mean * (old_count + new_count + 1) / 6;
    for (size_t dropped = 0;; dropped++) {
        double distance = mean - (double)(dropped + 1) - 0.5;
        if (distance < 0 || distance * distance < z_of_99_percent * z_of_99_percent * variance)
            return dropped;
    }
}

static double readable(double seconds) {
    return seconds < clock_resolution ? clock_resolution : seconds;
}

struct time_ratio timings_compare(const struct timings *old, const struct timings *new) {
    struct timings ratios = {.count = old->count * new->count};
    ratios.items = xcalloc(ratios.count, sizeof *ratios.items);
    for (size_t i = 0; i < ratios.count; i++)
        ratios.items[i] =
            readable(new->items[i % new->count]) / readable(old->items[i / new->count]);
    ARRAY_SORT(&ratios, ascending);
    size_t dropped = ratios_to_drop((double)old->count, (double)new->count);
    struct time_ratio ratio = {ratios.items[dropped], median_of_sorted(&ratios),
                               ratios.items[ratios.count - 1 - dropped]};
    ARRAY_FREE(&ratios);
    return ratio;
}

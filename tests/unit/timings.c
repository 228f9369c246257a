#include "cli/pgo/timings.h"
#include "check.h"

static struct time_ratio compare(double *old, double *new, size_t count) {
    return timings_compare(&(struct timings){old, count, count},
                           &(struct timings){new, count, count});
}

// The number of the splits of m + n ranks into m and n whose Mann-Whitney statistic is at most u.
static double splits(int m, int n, int u) {
    if (u < 0)
        return 0;
    return m && n ? splits(m - 1, n, u - n) + splits(m, n - 1, u) : 1;
}

// The new times are all below the old ones, but for `wins` pairs.
static bool is_called_faster(int count, int wins) {
    double old[10], new[10];
    for (int i = 0; i < count; i++) {
        int beaten = wins < count ? wins : count;
        old[i] = 100 + i;
        new[i] = 99.5 + beaten;
        wins -= beaten;
    }
    return compare(old, new, count).high < 1;
}

// Against the exact distribution: chance alone is called a gain at most once in 200 times, and a
// result is not passed over that chance gives less than half as often.
static void check_confidence(void) {
    for (int count = TIMINGS_LEAST; count <= 10; count++) {
        double all = splits(count, count, count * count);
        for (int wins = 0; wins <= count * count / 2; wins++) {
            double chance = splits(count, count, wins) / all;
            CHECK(is_called_faster(count, wins) ? chance <= 0.005 : chance > 0.0025);
        }
    }
    CHECK(is_called_faster(TIMINGS_LEAST, 0));
}

int main(void) {
    check_confidence();

    double old[] = {2, 2, 2, 2, 2, 2, 2, 2, 2, 2}, new[] = {1, 1, 1, 90, 1, 1, 1, 1, 1, 1};
    struct time_ratio ratio = compare(old, new, LENGTH(old));
    CHECK(ratio.low == 0.5 && ratio.middle == 0.5 && ratio.high == 0.5);
    CHECK(compare(new, old, LENGTH(old)).low == 2);

    double zeros[5] = {0};
    CHECK(compare(zeros, zeros, LENGTH(zeros)).middle == 1);

    double unsorted[] = {9, 1, 4, 2};
    CHECK(timings_median(&(struct timings){unsorted, 4, 4}) == 3);
    CHECK(timings_median(&(struct timings){unsorted, 3, 3}) == 4);
    return 0;
}

// What a resolver calls in another unit: an indirect call and a division, which are both profiled.
#include "cpu.h"

static int all_features(void) {
    return 10;
}

int has_feature(int number) {
    int (*volatile query)(void) = all_features;
    return query() % number;
}

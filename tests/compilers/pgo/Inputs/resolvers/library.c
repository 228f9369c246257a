#include "cpu.h"

#ifdef __x86_64__
__attribute__((target_clones("default", "sse4.2")))
#endif
static int
sum(int count) {
    int total = 0;
    for (int i = 1; i <= count; i++)
        total += i;
    return total;
}

static int narrow(void) {
    return 1;
}

static int wide(void) {
    return 2;
}

typedef int width_function(void);

static width_function *choose_width(void) {
    if (has_feature(3))
        return wide;
    return narrow;
}
int width(void) __attribute__((ifunc("choose_width")));

// Its relocation makes the loader call the resolver before it has done the others.
width_function *volatile width_pointer = width;

int measure(void) {
    return sum(3) + width() + width_pointer();
}

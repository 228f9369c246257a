// branches THREADS REPEATS: runs a loop of little but branches in each thread, and prints how many
// seconds that took. It is the worst case for any counter.
#include "timing.h"

static long repeats;
static volatile unsigned sink;

static void *branch(void *unused) {
    unsigned x = sink;
    for (long i = 0; i < repeats * 100000; i++) {
        if (i & 1)
            x += 3;
        else
            x ^= (unsigned)i;
        if (i % 8 == 0)
            x *= 5;
        else if (i & 16)
            x >>= 1;
    }
    sink = x;
    return unused;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    repeats = strtol(argv[2], NULL, 10);
    print_time_in_threads(branch, argv[1]);
    return 0;
}

// Count mode is exact with threads, also without -pthread, and ThreadSanitizer sees no race in
// either mode. Counts survive a crash in a loop that has no call left after inlining.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s unit.c
// RUN: profctl cover --all --mode count --lcov lcov -- \
// RUN:   '%cc -O2 -c unit.c && %cc -pthread unit.o && ./a.out && ! ./a.out crash'
// RUN: marks lcov unit.c && FileCheck %s < lcov
// CHECK: FNDA:2000000,work
// RUN: for mode in count hit; do \
// RUN:   %cc -O1 -fsanitize=thread $(profctl flags --cc %cc --all --mode $mode --compile) -S unit.c && \
// RUN:   sed -n '/^work:/,/\.size/p' unit.s > work.s && grep -q "lock\|tsan_atomic" work.s && \
// RUN:   test $(grep -c '__tsan_\(write\|read\|volatile\)' work.s) = 0 || exit 1; done
#include <pthread.h>

__attribute__((noipa)) int work(int i) {
    if (i % 4)    // RAN 2000000
        return 1; // RAN 1500000
    return 0;
}

static void *spin(void *unused) {
    for (int i = 0; i < 500000; i++)
        work(i);
    return unused; // RAN 4
}

int cell, *cells[2000];

static void crash(void) {
    for (int i = 0; i < 1000; i++)
        cells[i] = &cell;
    for (volatile int **at = (volatile int **)cells; **at >= 0; at++)
        **at += 1; // RAN 1000
}

int main(int argc, __attribute__((unused)) char **argv) {
    pthread_t threads[4];
    if (argc > 1)
        crash();
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], 0, spin, 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], 0);
    return 0;
}

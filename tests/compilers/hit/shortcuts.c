// Shared guards and the clean copies of loops lose no witness, and set none early. With threads, no
// witness is written twice: the last round runs with all of them read-only.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s unit.c
// RUN: for level in "-O0 -pthread" "-O2 -pthread" "-O3 -g -fPIC -pthread" -O2 -O3; do \
// RUN:   profctl cover --all --mode probe --lcov lcov -- \
// RUN:     "%cc $level unit.c -o program && ./program && ! ./program fault" && \
// RUN:   marks lcov unit.c || exit 1; done
// RUN: test $(uname -m) != x86_64 || \
// RUN:   for threads in -pthread ""; do %cc -O2 $threads -masm=intel \
// RUN:     $(test %family = gcc || echo -fno-integrated-as) -c unit.c \
// RUN:     $(profctl flags --cc %cc --all --mode probe --compile) || exit 1; done
// A loop with a branch in it is still vectorised.
// RUN: %cc -O3 $(profctl flags --cc %cc --all --mode probe --compile) -S unit.c
// RUN: sed -n '/^lower_all:/,/\.size/p' unit.s | grep -E 'xmm[0-9]|v[0-9]+\.4s'
#include <stdlib.h>
#include <sys/mman.h>

#ifdef __clang__
extern char live_begin[] __asm__("__start___llvm_prf_cnts");
extern char live_end[] __asm__("__stop___llvm_prf_cnts");
#else
extern char live_begin[] __asm__("__start_profctl_counters");
extern char live_end[] __asm__("__stop_profctl_counters");
#endif

#ifdef _REENTRANT
#define LAST_RIGHTS PROT_READ
#else
#define LAST_RIGHTS (PROT_READ | PROT_WRITE)
#endif

#define APART __attribute__((noinline))

enum { COUNT = 1000 };
int numbers[COUNT], *places[COUNT];
volatile int sink, one = 1;

static inline int read_if_small(int key, const int *place) {
    if (key < 10)
        return *place; // RAN
    return 0;          // MISSED
}

// The inlined function's witnesses were set before either arm here is reached.
APART static int second_caller(int key, int which, const int *place) {
    if (which == 1)
        return read_if_small(key, place); // RAN
    if (which == 2)
        return read_if_small(key + 1, place) * 3; // RAN
    if (which == 3)
        return read_if_small(key + 2, place) * 5; // MISSED
    return 0;                                     // MISSED
}

APART void lower_all(int *values, int count, int step) {
    for (int i = 0; i < count; i++)
        values[i] = values[i] >= step ? values[i] - step : 0;
}

// One arm is first taken near the end, and a rare one after that, in the clean copy.
APART static long late_arms(const int *values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
        if (values[i] > 900)
            sum += 2 * i; // RAN
        else
            sum += values[i]; // RAN
        if (__builtin_expect(values[i] == 990, 0))
            sum += one; // RAN
        if (__builtin_expect(values[i] == 2000, 0))
            sum -= one; // MISSED
    }
    return sum; // RAN
}

APART static long arm_never_taken(const int *values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++)
        if (values[i] & 4096)
            sum ^= i; // MISSED
        else
            sum += values[i]; // RAN
    return sum;
}

APART static int fault_in_clean_copy(int **from, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        if (*from[i] & 1)
            sum += 3; // RAN
        else
            sum *= 5; // RAN
    return sum;       // MISSED
}

APART static int work(void) {
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i, places[i] = i < COUNT - 5 ? &numbers[i] : NULL;
    int wrong = late_arms(numbers, COUNT * one) != 900 * 901 / 2 + (901 + 999) * 99 + 1;
    wrong |= arm_never_taken(numbers, COUNT * one) != 999 * 1000 / 2;
    sink = read_if_small(one, numbers);
    sink = second_caller(one, one, numbers);
    sink = second_caller(one, one + 1, numbers);
    lower_all(numbers, COUNT * one, 500);
    return wrong | (numbers[499] != 0) | (numbers[999] != 499);
}

int main(int argc, __attribute__((unused)) char **argv) {
    static const int rights[] = {PROT_READ | PROT_WRITE, PROT_READ | PROT_WRITE, LAST_RIGHTS};
    char *first_page = live_begin - (size_t)live_begin % 4096;
    int wrong = 0;
    for (int round = 0; round < 3 * one; round++) {
        wrong |= mprotect(first_page, live_end - first_page, rights[round]);
        wrong |= work();
        wrong |= mprotect(first_page, live_end - first_page, rights[0]);
    }
    if (argc > 1)
        sink = fault_in_clean_copy(places, COUNT * one);
    return wrong; // RAN
}

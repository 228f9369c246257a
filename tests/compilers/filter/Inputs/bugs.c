// NOLINTBEGIN: the bugs are the point.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ALWAYS static inline __attribute__((always_inline))

int table[4];
volatile int sink;
int far_bug(const int *p);

static int chosen_small(const int *p) {
    return p[4];
}

ALWAYS int chosen_always(const int *p) {
    return p[4];
}

ALWAYS int other_always(const int *p) {
    return chosen_always(p);
}

ALWAYS int other_helper(int n) {
    return n + 1;
}

static int other_small(const int *p) {
    return p[4];
}

__attribute__((noinline)) int other_inliner(const int *p) {
    return other_always(p);
}

__attribute__((noinline)) int chosen_caller(const int *p, int n) {
    return p[other_helper(n)];
}

static int chosen_sum(int n) {
    return n + 2147483647;
}

__attribute__((flatten, noinline)) int other_flat(const int *p) {
    return chosen_small(p);
}

// These have no external definitions.
inline int chosen_inline(const int *p) {
    return p[5];
}

inline int other_inline(int n) {
    return n;
}

// These compile only where the argument is a constant.
static inline int chosen_immediate(const int *p, int n) {
    __asm__("# %0" : : "i"(n));
    return p[n];
}

static inline int other_wrapper(const int *p, int n) {
    return chosen_immediate(p, n);
}

static inline int other_immediate(int n) {
    __asm__("# %0" : : "i"(n));
    return n;
}

__attribute__((noinline)) int other_constant(const int *p) {
    return other_wrapper(p, 4);
}

static void *resumption[5];

static void other_leave(int jumps) {
    if (jumps)
        __builtin_longjmp(resumption, 1);
    pthread_exit(0);
}

// It hides from the caller that the call does not return.
static void (*volatile leave)(int) = other_leave;

__attribute__((noinline)) void chosen_frame(int jumps) {
    char bytes[300];
    __asm__("" : : "r"(bytes) : "memory");
    leave(jumps);
    sink = bytes[other_inline(sink) + other_immediate(1)];
}

// Its array lies where the red zones of chosen_frame were.
__attribute__((noinline)) void other_reuse(void *unused) {
    char bytes[4000];
    volatile size_t size = sizeof bytes;
    memset(bytes, 0, size);
    __asm__("" : : "r"(bytes) : "memory");
}

static void *other_thread(void *unused) {
    if (!__builtin_setjmp(resumption))
        chosen_frame(1);
    other_reuse(0);
    pthread_cleanup_push(other_reuse, 0);
    chosen_frame(0);
    pthread_cleanup_pop(0);
    return unused;
}

int main(int count, char **words) {
    int *volatile block = calloc(4, sizeof(int)), *p = block;
    const char *bug = words[1];
    if (!strcmp(bug, "small"))
        sink = chosen_small(p);
    if (!strcmp(bug, "always"))
        sink = other_inliner(p);
    if (!strcmp(bug, "flat"))
        sink = other_flat(p);
    if (!strcmp(bug, "inline"))
        sink = chosen_inline(p);
    if (!strcmp(bug, "constant"))
        sink = other_constant(p);
    if (!strcmp(bug, "leave")) {
        pthread_t thread;
        pthread_create(&thread, 0, other_thread, 0);
        pthread_join(thread, 0);
    }
    if (!strcmp(bug, "caller"))
        sink = chosen_caller(p, count + 1);
    if (!strcmp(bug, "global"))
        sink = far_bug(table);
    if (!strcmp(bug, "far"))
        sink = far_bug(p);
    if (!strcmp(bug, "sum"))
        sink = chosen_sum(count);
    if (!strcmp(bug, "other"))
        sink = other_small(p) + (count + 2147483647) + (1 << (count + 40));
    puts("the end");
    return 0;
}
// NOLINTEND

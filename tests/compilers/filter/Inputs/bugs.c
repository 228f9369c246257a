// NOLINTBEGIN: the bugs are the point.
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

int main(int count, char **words) {
    int *volatile block = calloc(4, sizeof(int)), *p = block;
    const char *bug = words[1];
    if (!strcmp(bug, "small"))
        sink = chosen_small(p);
    if (!strcmp(bug, "always"))
        sink = other_inliner(p);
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

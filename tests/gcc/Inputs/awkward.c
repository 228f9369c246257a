// The shapes of control flow that GCC is particular about.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static jmp_buf back;

static inline __attribute__((always_inline)) int clamp(int value) {
    if (value > 9)
        return 9;
    return value;
}

static int interpret(const char *code) {
    static void *const steps[] = {&&add, &&twice, &&stop};
    int value = 0;
    goto *steps[*code++ - '0'];
add:
    value++;
    goto *steps[*code++ - '0'];
twice:
    value *= 2;
    goto *steps[*code++ - '0'];
stop:
    return value;
}

static void leave(int code) {
    if (code)
        longjmp(back, code);
}

static int retry(void) {
    volatile int tries = 0;
    while (setjmp(back) < 3)
        leave(++tries);
    return tries;
}

static int tangle(int n) {
    int sum = 0;
    if (n & 1)
        goto middle;
    while (n > 0) {
        sum += n;
    middle:
        if (--n == 5)
            continue;
        if (sum > 100)
            break;
        sum ^= 1;
    }
    return sum;
}

static int classify(int c) {
    switch (c) {
    case 0:
    case 1:
        return 10;
    case 2:
        c++;
        // fall through
    case 3:
        break;
    case 99:
        abort();
    default:
        c = -c;
    }
    return c;
}

static void release(int **pointer) {
    **pointer = 0;
}

static int with_cleanup(int n) {
    __attribute__((cleanup(release))) int *cell = &n;
    char scratch[n + 1];
    if (!n || *cell > 1000)
        return -1;
    scratch[n] = 1;
    __asm__ goto("" : : : : never);
    return scratch[n];
never:
    return 0;
}

int main(int argc, char **argv) {
    int sum = interpret("00102") + retry() + with_cleanup(argc);
    // clang-format off
    for (int i = 0; i < 12; i++) for (int j = 0; j < i; j++) sum += j & 1 ? clamp(j) : 2;
    // clang-format on
    for (int i = 0; i < 30; i++)
        sum += tangle(i) + (i < 6 && i != 4 ? classify(i) : 0);
    if (argc > 5 && fork() == 0)
        execv(argv[1], argv + 1);
    printf("%d\n", sum);
    return 0;
}

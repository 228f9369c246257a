// A line is covered if and only if control reached it, however the process ends.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s unit.c
// RUN: for way in "hit -O0" "hit -O2 -g" "probe -O0" "probe -O2"; do set -- $way; \
// RUN:   profctl cover --all --mode $1 --lcov lcov -- "%cc $2 $3 unit.c -o program && \
// RUN:     for ending in 0 1 2 3 4 5 6 7 8; do ./program \$ending; done; true" && \
// RUN:   marks lcov unit.c || exit 1; done
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

volatile int sink, zero;
int *volatile nowhere;
static jmp_buf back;

static void segfault(const int *pointer) {
    sink = 1;           // RAN
    if (*pointer > 3) { // RAN
        sink = 2;       // MISSED
    } else {
        sink = 3; // MISSED
    }
    sink = 4; // MISSED
}

static void segfault_in_library(void) {
    sink = 1;                            // RAN
    sink = (int)strlen((char *)nowhere); // RAN
    sink = 2;                            // MISSED
}

static void segfault_on_a_later_turn(void) {
    int cell = 1, sum = 0;
    int *pointers[] = {&cell, &cell, &cell, nowhere};
    for (int i = 0; i < 4 + zero; i++) {
        if (*pointers[i] == 1) // RAN
            sum += 2;          // RAN
        else
            sum -= sink; // MISSED
    }
    sink = sum; // MISSED
}

static void killed_in_hot_loop(void) {
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 10000000}, NULL);
    unsigned long state = 1;
    while (state) {
        if (state & 4)
            state = state * 5 + 2; // RAN
        else if (state & 1)
            state += 6; // RAN
        else
            state = sink; // MISSED
    }
    sink = 1; // MISSED
}

static void leave(int status) {
    if (!zero)
        _exit(status); // RAN
    sink = 1;          // MISSED
}

static void call_that_never_returns(void) {
    sink = 1; // RAN
    leave(0); // RAN
    sink = 2; // MISSED
}

static void jump(void) {
    if (!zero)
        longjmp(back, 1); // RAN
    sink = 1;             // MISSED
}

static void long_jump(void) {
    if (setjmp(back)) { // RAN
        sink = 1;       // RAN
        return;         // RAN
    }
    jump();   // RAN
    sink = 2; // MISSED
}

static void forked(void) {
    pid_t child = fork(); // RAN
    if (child < 0)
        sink = 1; // MISSED
    if (child == 0) {
        sink = 2;       // RAN
        raise(SIGKILL); // RAN
        sink = 3;       // MISSED
    }
    waitpid(child, NULL, 0); // RAN
}

static void replaced(void) {
    execl("/bin/true", "true", NULL); // RAN
    sink = 1;                         // MISSED
}

// The optimiser folds these lines into their caller, or into one conditional move.
static int folded(int x) {
    int result = 7; // RAN
    if (x > 100)    // RAN
        result = x; // MISSED
    for (int i = 0; i < 4; i++) {
        if (i == 1)
            continue; // RAN
        if (i == 9)
            break; // MISSED
        result++;  // RAN
    }
    return result; // RAN
}

#define BUMP(x)                                                                                    \
    do {                                                                                           \
        (x)++;                                                                                     \
    } while (0)

static void ends_in_macro(void) {
    if (zero)
        BUMP(sink); // MISSED
    sink = 1;       // RAN
}

int main(int argc, char **argv) {
    int ending = atoi(argv[argc - 1]);
    void (*const endings[])(void) = {segfault_in_library,
                                     segfault_on_a_later_turn,
                                     killed_in_hot_loop,
                                     call_that_never_returns,
                                     long_jump,
                                     forked,
                                     replaced};
    if (ending < 7)
        endings[ending]();
    if (ending == 7)
        segfault(nowhere);
    ends_in_macro();
    sink = folded(3); // RAN
    return 0;
}

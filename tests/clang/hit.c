// Control flow that clang's sums get wrong, and the shortcuts that save witnesses. Each child ends
// in its own way, in the middle of a function.
// RUN: marked.py %cc %t '$CC -O0 hit.c && ./a.out' %s --modes hit --no-stock
// RUN: marked.py %cc %t '$CC -O2 -g hit.c && ./a.out' %s --modes hit --no-stock
// RUN: marked.py %cc %t '$CC -O1 -fsanitize=undefined -fsanitize-trap=all hit.c && ./a.out' %s \
// RUN:   --modes hit --no-stock
#include <setjmp.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink, yes = 1, no;
static int *volatile nowhere;
static jmp_buf back;

static void leave(const char *why, int status) {
    if (why)
        _exit(status);
}

static void call_never_returns(void) {
    sink = 1; // ran
    // clang-format off
    leave("a reason that " // ran
          "takes two lines", // ran
          0); // ran
    // clang-format on
    sink = 2; // missed
    if (yes)  // missed
        sink = 3;
    else
        sink = 4; // missed
}

static void fault_in_a_condition(void) {
    if (no)
        sink = 1;
    if (*nowhere) // ran
        sink = 2; // missed
    else
        sink = 3; // missed
    sink = 4;     // missed
}

static void fault_in_one_arm(void) {
    if (yes)
        sink = sink / no; // ran
    else if (no)          // missed
        sink = 2;
    else
        sink = 3; // missed
    sink = 4;     // missed
}

static void killed_in_a_loop(void) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 10000}, NULL);
    for (unsigned long i = 0; yes; i++) { // ran
        if (i & 1)
            sink = 1; // ran
        else if (yes) // ran
            sink = 2; // ran
        else
            sink = 3; // missed
    }
    sink = 4; // missed
}

static int through_clean_ups(int value) {
    for (;;) {
        int outer[4] = {value};
        {
            int inner[4] = {outer[0]};
            if (inner[0] > 2)
                return 1; // missed
            if (inner[0] == 0) {
                value++;
                continue; // ran
            }
        }
        leave("now", 0); // ran
        if (yes)         // missed
            break;
    }
    return 0; // missed
}

static void scopes(void) {
    through_clean_ups(no);
}

static void jump(void) {
    longjmp(back, 1);
}

static void jumps_back(void) {
    if (setjmp(back) == 0) {
        jump();   // ran
        sink = 1; // missed
    } else {
        sink = 2; // ran
    }
    sink = 3; // ran
}

static void jumps_into_a_loop(void) {
    if (yes)
        goto inside;
    sink = 1;     // missed
    while (no) {  // ran
        sink = 2; // missed
    inside:
        sink = 3; // ran
    }
}

static void falls_through(void) {
    switch (yes) { // NOLINT(bugprone-switch-missing-default-case): one more way out
    case 0:
        sink = 1; // missed
    case 1:       // ran
        leave("now", 0);
    case 2:       // missed
        sink = 2; // missed
        break;
    }
    sink = 3; // missed
}

int main(void) {
    void (*const cases[])(void) = {
        call_never_returns, fault_in_a_condition, fault_in_one_arm, killed_in_a_loop, scopes,
        jumps_back,         jumps_into_a_loop,    falls_through};
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (fork() == 0) {
            cases[i]();
            _exit(0);
        }
        wait(NULL);
    }
}

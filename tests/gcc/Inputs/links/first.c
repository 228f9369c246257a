#include <signal.h>

int second(int x);

static __attribute__((noipa)) int step(int x) {
    return x + 1; // RAN 3
}

int main(int argc, char **argv) {
    (void)argv;
    int sum = 0;
    for (int i = 0; i < 3 * argc; i++)
        sum += second(step(i));
    raise(SIGKILL); // RAN 1
    second(sum);    // MISSED
    return 0;
}

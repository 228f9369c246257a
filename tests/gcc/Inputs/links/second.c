volatile int sink;

// The other unit has a function of this name too.
static __attribute__((noipa)) int step(int x) {
    if (x > 100)
        sink = 1; // MISSED
    return x * 2; // RAN 3
}

int second(int x) {
    return step(x);
}

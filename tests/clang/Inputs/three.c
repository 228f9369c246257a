volatile int sink;

__attribute__((noinline)) int chosen(int value) {
    if (value > 1)
        sink = value;
    return value + 1;
}

__attribute__((noinline)) int left_out(int value) {
    for (int i = 0; i < value; i++)
        sink = i;
    return value;
}

static inline __attribute__((unused)) int never_called(int value) {
    return value;
}

int main(void) {
    for (int i = 0; i < 3; i++)
        sink = chosen(i) + left_out(i);
    return 0;
}

__attribute__((noinline)) static int twice(int x) {
    return 2 * x;
}

int (*volatile target)(int) = twice;

int main(void) {
    int sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += target(1);
    return sum != 2000;
}

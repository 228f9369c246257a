// The code under test.
int regulate(int temperature) {
    if (temperature > 90)
        return -1;
    if (temperature < 20)
        return 1;
    return 0;
}

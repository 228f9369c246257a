// The code under test.
int regulate(int temperature) {
    if (temperature < 20)
        return 1;
    return 0;
}

int to_fahrenheit(int celsius) {
    return celsius * 9 / 5 + 32;
}

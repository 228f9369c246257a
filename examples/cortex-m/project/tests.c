int regulate(int temperature);
int to_fahrenheit(int celsius);

// Returns the number of failures.
int run_tests(void) {
    return (regulate(15) != 1) + (regulate(25) != 0) + (to_fahrenheit(100) != 212);
}

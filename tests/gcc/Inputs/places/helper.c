static int helper(int x) {
    if (x > 100)
        return 0; // MISSED
    return x * 2; // RAN 1
}

static int in_header(int n) {
    return n << 40; // NOLINT: the bug is the point
}

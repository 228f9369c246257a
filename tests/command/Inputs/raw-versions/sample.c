static int both(int a, int b) {
    return a && b;
}

int main(void) {
    return both(1, 1) + both(1, 0) + both(0, 0) - 1;
}

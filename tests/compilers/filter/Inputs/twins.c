void use(int *);

int chosen(int *p, int n, double d) {
    int fixed[4], varying[n];
    fixed[n] = p[n] << n;
    use(fixed);
    use(varying);
    if (n == 9)
        __builtin_unreachable();
    return n ? p[1] / n + (int)d : 0;
}

int other(int *p, int n, double d) {
    int fixed[4], varying[n];
    fixed[n] = p[n] << n;
    use(fixed);
    use(varying);
    if (n == 9)
        __builtin_unreachable();
    return n ? p[1] / n + (int)d : 0;
}

void stop(void) {
    __builtin_trap();
}

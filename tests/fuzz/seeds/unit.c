#define TWICE(x) ((x) > 0 ? (x) * 2 : 0)

static int unused(void) {
    return 1; // LCOV_EXCL_LINE
}

int pick(int a, int b) {
    for (int i = 0; i < a; i++)
        if (a > 1 && (b || i == 2))
            return TWICE(b);
#if 0
    return unused();
#endif
    return 0;
}

int main(int argc, char **argv) {
    return pick(argc, argv[1] != 0);
}

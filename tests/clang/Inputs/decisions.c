#define BOTH(a, b) ((a) && (b))

static volatile int sink;

static void decide(int a, int b, int c, int d) {
    if ((a && b) || (c && d))
        sink = 1;
    if (BOTH(a, d) || !c)
        sink = 2;
    sink = a || b || (c && 1);
    switch (a + b) { // NOLINT(bugprone-switch-missing-default-case): one more branch
    case 0:
        break;
    case 2:
        sink = d ? 1 : sink;
    }
}

int main(void) {
    decide(1, 1, 0, 0);
    decide(1, 0, 1, 0);
    decide(0, 0, 1, 1);
    decide(0, 1, 0, 0);
}

#include "./helper.c" // NOLINT(bugprone-suspicious-include)
#include "common.h"

static int stepped(int x) {
#include "steps.inc"
    return x; // NOLINT(readability-misleading-indentation)
}

static int parsed(int x);

int main(int argc, char **argv) {
    (void)argv;
    return from_header(parsed(stepped(helper(argc)))) != 5; // UNSEEN
}

static int parsed(int x) {
#line 2 "../src/grammar.y"
    if (x > 100)
        x = 0;
#line 20 "../src/main.c"
    return x;
}

#include "sub/macros.h"

volatile int sink;

static int part(int value) {
    if (value > 5)
        sink = 5;     // missed
    return value + 1; // ran
}

static int select_step(int value) {
    sink = value; // ran
#include "sub/steps.inc"
    return 0; // ran
}

#include "sub/../parts.c" // NOLINT(bugprone-suspicious-include): the point of this test

int main(int count, char **arguments) {
    (void)arguments;
    sink = part(count);
    SWAP_IF(count > 0, sink, count); // ran
    return select_step(count);
}

#include "sub/../parts.c"

int main(int count, char **arguments) {
    (void)arguments;
    sink = part(count);
    SWAP_IF(count > 0, sink, count); // ran
    return select_step(count);
}

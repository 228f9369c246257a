#include "codec.h"

__attribute__((noinline)) static unsigned fold(const unsigned char *bytes, size_t size) {
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++)
        sum = bytes[i] == 255 ? rotate(sum, sum % 16) : sum * 5 + bytes[i];
    return sum;
}

unsigned digest(const unsigned char *bytes, size_t size, step_function *step) {
    unsigned state = fold(bytes, size);
    for (size_t i = 0; i < size; i++)
        state = step(state, bytes[i]);
    return state;
}

// No training calls it.
unsigned report(const unsigned char *bytes, size_t size) {
    unsigned longest = 0;
    for (size_t i = 1; i < size; i++)
        longest += bytes[i] == bytes[i - 1] ? longest % 7 + 1 : bytes[i] / 3;
    return longest;
}

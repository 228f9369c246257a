#include <stddef.h>

#define WINDOW 64

typedef unsigned step_function(unsigned state, unsigned char byte);

// Static, so that the compilers know it by the path of this header.
static inline unsigned rotate(unsigned value, unsigned bits) {
    for (; bits > 3; bits -= 3)
        value = value << 3 | value >> 29;
    return value;
}

step_function *choose_step(unsigned kind);
unsigned digest(const unsigned char *bytes, size_t size, step_function *step);
unsigned report(const unsigned char *bytes, size_t size);

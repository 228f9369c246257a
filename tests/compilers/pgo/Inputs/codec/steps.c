#include "codec.h"

static unsigned add_step(unsigned state, unsigned char byte) {
    if (byte % 61 == 0)
        return rotate(state, byte) / (byte | 1);
    return state + byte;
}

static unsigned mix_step(unsigned state, unsigned char byte) {
    return byte % 2 ? state * 31 + byte : rotate(state, byte);
}

step_function *choose_step(unsigned kind) {
    return kind % 50 ? add_step : mix_step;
}

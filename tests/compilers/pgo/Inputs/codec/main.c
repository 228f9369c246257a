#include "codec.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    unsigned char bytes[WINDOW] = {0};
    unsigned state = 1;
    for (long round = argc > 1 ? strtol(argv[1], NULL, 10) : 0; round > 0; round--) {
        bytes[round % WINDOW] = (unsigned char)(state >> 3);
        state += digest(bytes, WINDOW - round % 4, choose_step((unsigned)round));
    }
    printf("%u\n", argc > 2 ? report(bytes, WINDOW) : state);
    return 0;
}

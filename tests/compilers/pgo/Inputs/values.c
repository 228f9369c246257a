// Has a site for every kind of value profile. usage: [KILL=1] values SEED
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TARGET(n)                                                                                  \
    static unsigned target##n(unsigned x) {                                                        \
        return x * 3 + (n);                                                                        \
    }
#define TEN(make, n)                                                                               \
    make(n##0) make(n##1) make(n##2) make(n##3) make(n##4) make(n##5) make(n##6) make(n##7)        \
        make(n##8) make(n##9)
#define FIFTY(make) TEN(make, 1) TEN(make, 2) TEN(make, 3) TEN(make, 4) TEN(make, 5)
#define ENTRY(n) target##n,

FIFTY(TARGET)

typedef unsigned function(unsigned);
function *targets[] = {FIFTY(ENTRY)};
// In a shared library.
function elsewhere;
function *far_target = elsewhere;
unsigned moduli[] = {8, 64, 10};
char from[1024], to[1024];

static unsigned next(unsigned *state) {
    *state = *state * 1103515245 + 12345;
    return *state >> 16;
}

__attribute__((noinline)) static unsigned work(unsigned state, unsigned rounds) {
    unsigned sum = 0;
    for (unsigned i = 0; i < rounds; i++) {
        unsigned random = next(&state);
        sum += targets[random % 16 ? state % 3 : random % 7](sum);
        // More targets than a site can keep.
        sum += targets[random % 4 ? random / 4 % 50 : 7](sum);
        sum += (random % 5 ? far_target : targets[0])(sum);
        sum += sum / (random % 8 ? 16 : random % 90 + 1);
        sum += sum % moduli[random % 3];
        memcpy(to + random % 64, from, random % 4 ? 24 : random % 700);
    }
    return sum;
}

// Just before the profile would be saved.
__attribute__((destructor, no_profile_instrument_function)) static void end(void) {
    if (getenv("KILL"))
        raise(SIGKILL);
}

int main(int argc, char **argv) {
    unsigned seed = strtoul(argv[argc - 1], NULL, 10);
    // Functions first run in another order in each run.
    unsigned sum = targets[49 - seed % 50](seed);
    sum += work(seed, 500 + 100 * seed);
    printf("%u\n", sum);
    return 0;
}

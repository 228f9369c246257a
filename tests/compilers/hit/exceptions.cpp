// Exceptions, and threads that are still running at exit, credit no line that they did not reach.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s unit.cpp
// RUN: for level in -O0 -O2; do \
// RUN:   profctl cover --all --lcov lcov -- \
// RUN:     "%cxx $level -pthread unit.cpp -o program && ./program && ! ./program uncaught" && \
// RUN:   marks lcov unit.cpp || exit 1; done
#include <pthread.h>
#include <sched.h>

volatile int sink, zero, turns;

struct Guard {
    ~Guard() {
        sink = 1; // RAN
    }
};

struct Fragile {
    explicit Fragile(int code) {
        if (code)
            throw code; // RAN
        sink = 1;       // MISSED
    }
    ~Fragile() {
        sink = 2; // MISSED
    }
};

static void passes_through() {
    Guard guard;
    sink = 1;                  // RAN
    Fragile fragile(1 + zero); // RAN
    sink = 2;                  // MISSED
}

static void catches() {
    try {
        passes_through(); // RAN
        sink = 1;         // MISSED
    } catch (long) {
        sink = 2; // MISSED
    } catch (int) {
        sink = 3; // RAN
    }
    sink = 4; // RAN
}

static void terminates() {
    sink = 1;         // RAN
    passes_through(); // RAN
    sink = 2;         // MISSED
}

static void *race(void *) {
    for (unsigned i = 0; !zero; i++) {
        if (i & 1)
            sink = 1; // RAN
        else if (!zero)
            turns = turns + 1; // RAN
        else
            sink = 2; // MISSED
    }
    return nullptr; // MISSED
}

int main(int argc, char **) { // NOLINT(bugprone-exception-escape)
    if (argc > 1)
        terminates();
    catches();
    pthread_t thread;
    for (int i = 0; i < 3; i++)
        pthread_create(&thread, nullptr, race, nullptr);
    while (turns < 100000)
        sched_yield();
    return 0; // RAN
}

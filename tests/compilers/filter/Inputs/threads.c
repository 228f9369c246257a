#include <pthread.h>

static int shared, ready;
static int races;

static void publish(void) {
    int expected = 0;
    __atomic_compare_exchange_n(&ready, &expected, 1, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

// A relaxed load orders nothing. GCC has an instruction of its own for the test of a bit.
static void await(void) {
    while (!(races ? __atomic_load_n(&ready, __ATOMIC_RELAXED)
                   : __atomic_fetch_and(&ready, ~1, __ATOMIC_ACQUIRE) & 1))
        sched_yield();
}

static void chosen_add(void) {
    shared++;
}

static void *writer(void *unused) {
    chosen_add();
    publish();
    return unused;
}

int main(int count, char **words) {
    pthread_t thread;
    races = count > 1;
    pthread_create(&thread, 0, writer, words);
    await();
    chosen_add();
    pthread_join(thread, 0);
    return shared != 2;
}

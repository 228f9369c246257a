#include <pthread.h>

static int shared, ready;
static int races;

static void publish(void) {
    __atomic_store_n(&ready, 1, __ATOMIC_RELEASE);
}

// A relaxed load orders nothing.
static void await(void) {
    while (!(races ? __atomic_load_n(&ready, __ATOMIC_RELAXED)
                   : __atomic_load_n(&ready, __ATOMIC_ACQUIRE)))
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

// Dumps again and again while another thread calls work(), and prints how often it did.
#include <profctl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

void work(void);

static atomic_bool stop;
static long calls;

static void *keep_working(void *unused) {
    for (; !stop; calls++)
        work();
    return unused;
}

int main(void) {
    pthread_t thread;
    int status = 0;
    if (pthread_create(&thread, NULL, keep_working, NULL))
        return 1;
    for (int i = 0; i < 100; i++)
        status |= profctl_dump();
    stop = 1;
    pthread_join(thread, NULL);
    printf("%ld\n", calls);
    return status;
}

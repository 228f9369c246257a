// Forks and execs while another thread holds the loader's lock.
#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t barrier;

static int hold(struct dl_phdr_info *module, size_t size, void *context) {
    (void)module, (void)size, (void)context;
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return 1;
}

static void *walk_modules(void *unused) {
    dl_iterate_phdr(hold, NULL);
    return unused;
}

int main(void) {
    pthread_t thread;
    int status;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, walk_modules, NULL);
    pthread_barrier_wait(&barrier);
    if (fork() == 0)
        _exit(execlp("true", "true", (char *)NULL));
    wait(&status);
    pthread_barrier_wait(&barrier);
    return status || pthread_join(thread, NULL);
}

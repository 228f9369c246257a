// squeeze THREADS REPEATS FILE: compresses and expands the file with zlib in each thread, and
// prints how many seconds that took.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <zlib.h>

enum { CAPACITY = 1 << 17, THREAD_LIMIT = 16 };

static unsigned char text[CAPACITY];
static size_t text_size;
static long repeats;

static void *squeeze(void *unused) {
    unsigned char packed[CAPACITY], unpacked[CAPACITY];
    for (long i = 0; i < repeats; i++) {
        uLongf packed_size = sizeof packed, unpacked_size = sizeof unpacked;
        if (compress(packed, &packed_size, text, text_size) != Z_OK ||
            uncompress(unpacked, &unpacked_size, packed, packed_size) != Z_OK)
            abort();
    }
    return unused;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    FILE *file = argc == 4 ? fopen(argv[3], "rb") : NULL;
    if (!file)
        return 2;
    text_size = fread(text, 1, sizeof text, file);
    fclose(file);
    long count = strtol(argv[1], NULL, 10) % THREAD_LIMIT;
    repeats = strtol(argv[2], NULL, 10);

    double start = now();
    pthread_t threads[THREAD_LIMIT];
    for (long i = 1; i < count; i++)
        if (pthread_create(&threads[i], NULL, squeeze, NULL))
            abort();
    squeeze(NULL);
    for (long i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%f\n", now() - start);
    return 0;
}

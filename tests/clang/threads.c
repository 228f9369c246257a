// Count mode loses no count to a race, with no option asked of the user.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s .
// RUN: profctl cover --all --mode count --lcov info -- '%cc -O2 threads.c && ./a.out'
// RUN: FileCheck %s < info
#include <pthread.h>

static volatile int sink;

static void *work(void *unused) {
    for (int i = 0; i < 1000000; i++) {
        if (i % 4 == 0)
            sink = 1; // CHECK: DA:[[@LINE]],1000000{{$}}
        else
            sink = 2; // CHECK: DA:[[@LINE]],3000000{{$}}
    }
    return unused;
}

int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

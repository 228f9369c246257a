// Drops its privileges, forks workers, and serves until it is killed. Each worker prints a line
// once it has done its requests.
#include <stdio.h>
#include <unistd.h>

enum { NOBODY = 65534, WORKERS = 3, REQUESTS = 20000 };

typedef unsigned handler(unsigned);

__attribute__((noinline)) unsigned serve_page(unsigned request) {
    return request * 7;
}

__attribute__((noinline)) unsigned serve_error(unsigned request) {
    return request / 3;
}

handler *handlers[] = {serve_page, serve_error};

__attribute__((noinline)) unsigned dispatch(unsigned request) {
    return handlers[request % 100 == 0](request) + 1;
}

int main(void) {
    if (setgid(NOBODY) || setuid(NOBODY))
        return 1;
    for (int worker = 0; worker < WORKERS; worker++) {
        // One at a time, so that the counts are exact even in a shared slot.
        int done[2];
        if (pipe(done))
            return 1;
        if (fork() == 0) {
            unsigned sum = 0;
            for (unsigned request = 0; request < REQUESTS; request++)
                sum += dispatch(request);
            printf("%u\n", sum);
            fflush(stdout);
            close(done[1]);
            break;
        }
        close(done[1]);
        if (read(done[0], done, 1))
            return 1;
    }
    for (;;)
        pause();
}

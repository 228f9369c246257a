// count CALLS [kill|wait]: calls work() that often, then exits, dies or waits for its input.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int done;

void work(void) {
    done++;
}

int main(int argc, char **argv) {
    for (int i = atoi(argv[1]); i > 0; i--)
        work();
    if (argc > 2 && strcmp(argv[2], "kill") == 0)
        raise(SIGKILL);
    if (argc > 2) {
        puts("waiting");
        fflush(stdout);
        getchar();
        work();
    }
    return 0;
}

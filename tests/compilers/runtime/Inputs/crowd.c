// crowd COUNT: has that many children alive at once, started one by one. Each calls work().
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void work(void);

int main(int count, char **arguments) {
    int started[2], release[2];
    char byte = 0;
    if (count != 2 || pipe(started) || pipe(release))
        return 1;
    for (int left = atoi(arguments[1]); left; left--) {
        if (fork() == 0) {
            work();
            close(release[1]);
            _exit(write(started[1], &byte, 1) != 1 || read(release[0], &byte, 1) != 0);
        }
        if (read(started[0], &byte, 1) != 1)
            return 1;
    }
    close(release[1]);
    while (wait(NULL) > 0) {
    }
    return 0;
}

// children COUNT: forks that many children, and lets them exit once the last is alive.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments) {
    int release[2];
    if (count != 2 || pipe(release))
        return 1;
    for (int left = atoi(arguments[1]); left; left--) {
        pid_t child = fork();
        if (child < 0)
            return 1;
        if (child == 0) {
            char byte;
            close(release[1]);
            return (int)read(release[0], &byte, 1);
        }
    }
    close(release[1]);
    while (wait(NULL) > 0) {
    }
    return 0;
}

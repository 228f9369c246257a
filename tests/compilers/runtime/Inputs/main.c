// main COUNT [kill|fork]
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void work(void);

int main(int count, char **arguments) {
    for (int i = atoi(arguments[1]); i; i--)
        work();
    if (count > 2 && arguments[2][0] == 'k')
        raise(SIGKILL);
    if (count > 2 && fork() == 0)
        work();
    wait(NULL);
    return 0;
}

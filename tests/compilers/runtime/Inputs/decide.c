// Each argument is two digits: the conditions of one decision. With "k", the program is killed.
#include <signal.h>

static int both(int first, int second) {
    if (first && second)
        return 1;
    return 0;
}

int main(int count, char **arguments) {
    while (*++arguments)
        if (**arguments == 'k')
            raise(SIGKILL);
        else
            both(arguments[0][0] - '0', arguments[0][1] - '0');
    return !count;
}

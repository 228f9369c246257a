// GCC turns a call of fork into this. The child is seen to by a fork handler.
#include <unistd.h>

pid_t __gcov_fork(void) {
    return fork();
}

// Forks and exits on a stack of 8 KB, which has no usable memory below it.
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

void work(void);

static void on_small_stack(void) {
    fork();
    work();
    wait(NULL);
    exit(0);
}

int main(void) {
    enum { GUARD = 1 << 20, STACK = 8192 };
    static ucontext_t context;
    char *memory = mmap(NULL, GUARD + STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect(memory + GUARD, STACK, PROT_READ | PROT_WRITE) || getcontext(&context))
        return 1;
    context.uc_stack = (stack_t){.ss_sp = memory + GUARD, .ss_size = STACK};
    makecontext(&context, on_small_stack, 0);
    return setcontext(&context);
}

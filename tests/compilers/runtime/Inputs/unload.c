// Calls work() in a library, unloads it, and forks. Fails if the child does.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    void *library = dlopen("./libwork.so", RTLD_NOW);
    if (!library)
        return 1;
    ((void (*)(void))dlsym(library, "work"))();
    dlclose(library);
    if (fork() == 0)
        _exit(0);
    int status;
    return wait(&status) < 0 || status != 0;
}

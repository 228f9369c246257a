// events EVENT: calls work() 1,000 times in all, around that event.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void work(void);
extern void (*call_at_unload)(void);

static const char *program;
static int late_calls;

static void calls(int count) {
    while (count--)
        work();
}

static void half(void) {
    calls(500);
}

static void require(int condition) {
    if (!condition) {
        perror("events");
        _exit(99);
    }
}

static void reap(void) {
    while (wait(NULL) > 0) {
    }
}

// Runs before any runtime's constructor.
#ifdef __GLIBC__
static void before_start(int count, char **arguments, char **environment) {
    (void)environment;
    if (count > 1 && strcmp(arguments[1], "early") == 0)
        half();
}
__attribute__((used, section(".preinit_array"))) static void (*preinit)(int, char **,
                                                                        char **) = before_start;
#else
// musl runs no .preinit_array, and gives a constructor no arguments.
static void before_start(void) {
    if (getenv("EARLY"))
        half();
}
__attribute__((used, section(".init_array.00001"))) static void (*first)(void) = before_start;
#endif

__attribute__((destructor(101))) static void late_destructor(void) {
    calls(late_calls);
}

static void forbid_open(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    require(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    require(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}

static void exhaust_descriptors(void) {
    require(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32}));
    int count = 0;
    while (dup(1) >= 0)
        count++;
    printf("%d descriptors\n", count);
}

static void exhaust_heap(void) {
    static void *volatile block;
    require(!setrlimit(RLIMIT_AS, &(struct rlimit){1 << 26, 1 << 26}));
    for (size_t size = 1 << 20; size; size /= 2)
        while ((block = malloc(size))) {
        }
}

static int overflow_stack(volatile int depth) {
    return depth < 0 ? 0 : overflow_stack(depth + 1) + depth;
}

static void *fork_here(void *unused) {
    int is_child = fork() == 0;
    calls(250);
    if (is_child)
        exit(0);
    reap();
    return unused;
}

static void load_and_unload(int times) {
    for (int i = 0; i < times; i++) {
        void *library = dlopen("./plugin.so", RTLD_NOW);
        require(library != NULL);
        for (int n = 0; n < 500 / times; n++)
            ((void (*)(void))dlsym(library, "library_work"))();
        dlclose(library);
    }
}

// Keeps its own count in a file, which is right to within one call when it is killed.
static void spin(const char *path) {
    volatile long *count = mmap(NULL, 8, PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
    require(count != MAP_FAILED);
    for (;; ++*count)
        work();
}

// These return whether they knew the event. The first half of the calls has been made.
static int ends(const char *event) {
#define IS(name) (strcmp(event, name) == 0)
    if (IS("exit"))
        half(), exit(7);
    if (IS("_exit"))
        half(), _exit(7);
    if (IS("quick_exit"))
        half(), quick_exit(7);
    if (IS("abort"))
        half(), abort();
    if (IS("overflow"))
        half(), overflow_stack(0);
    if (IS("SIGTERM"))
        half(), raise(SIGTERM);
    if (IS("SIGKILL"))
        half(), raise(SIGKILL);
    if (IS("pthread_exit"))
        half(), pthread_exit(NULL);
    if (IS("exec"))
        execl(program, program, "half", (char *)NULL);
    if (IS("destructor"))
        late_calls = 500;
    if (IS("callback"))
        call_at_unload = half;
    if (IS("dlopen"))
        load_and_unload(50);
    return late_calls || call_at_unload || IS("dlopen") || IS("half") || IS("early");
}

static int starts_processes(const char *event) {
    pthread_t thread;
    pid_t child;
    if (IS("fork")) {
        fork_here(NULL);
    } else if (IS("thread-fork")) {
        require(!pthread_create(&thread, NULL, fork_here, NULL) && !pthread_join(thread, NULL));
    } else if (IS("fork-_exit")) {
        if (fork() == 0)
            half(), _exit(0);
    } else if (IS("fork-no-descriptors")) {
        exhaust_descriptors();
        if (fork() == 0)
            half(), exit(0);
    } else if (IS("vfork")) {
        // NOLINTNEXTLINE(bugprone-unsafe-functions)
        if (vfork() == 0)
            execl(program, program, "half", (char *)NULL), _exit(99);
    } else if (IS("spawn")) {
        char *arguments[] = {(char *)program, "half", NULL};
        require(!posix_spawn(&child, program, NULL, NULL, arguments, environ));
    } else if (IS("daemon")) {
        // The pipe on stdout stays open, so that the caller can wait for the end.
        require(!daemon(0, 1));
        half();
    } else {
        return 0;
    }
    reap();
    return 1;
}

static int changes_process(const char *event) {
    if (IS("chdir"))
        require(!chdir("/"));
    else if (IS("chroot"))
        require(!chroot("jail") && !chdir("/"));
    else if (IS("setuid"))
        require(!setuid(65534));
    else if (IS("seccomp"))
        forbid_open();
    else if (IS("close"))
        for (int file = 0; file < 1024; file++)
            close(file);
    else if (IS("descriptors"))
        exhaust_descriptors();
    else if (IS("heap"))
        exhaust_heap();
    else if (IS("clearenv"))
        clearenv();
    else if (!IS("return"))
        return 0;
    half();
    return 1;
}

int main(int count, char **arguments) {
    int first_errno = errno;
    const char *event = arguments[1];
    program = arguments[0];
    if (IS("spin"))
        spin(arguments[2]);
    if (IS("calls")) {
        calls(atoi(arguments[2]));
        return count > 3 ? (int)sleep(atoi(arguments[3])) : 0;
    }
    setvbuf(stdout, NULL, _IONBF, 0);
    if (IS("observe")) {
        printf("errno %d, next descriptor %d\n", first_errno, dup(1));
        event = "return";
    }
    puts(event);
    half();
    require(ends(event) || starts_processes(event) || changes_process(event));
    return 0;
}

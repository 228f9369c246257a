// Does what its arguments say, in order. A number is that many calls of work().
#include <profctl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void work(void);

#ifdef __clang__
int __llvm_profile_dump(void), __llvm_profile_write_file(void), __llvm_profile_write_buffer(char *);
int __llvm_profile_merge_from_buffer(const char *, uint64_t);
void __llvm_profile_reset_counters(void), __llvm_profile_set_filename(const char *);
uint64_t __llvm_profile_get_size_for_buffer(void);
const char *__llvm_profile_get_filename(void);
const char *__llvm_profile_get_path_prefix(void);
#define stock_dump __llvm_profile_dump
#define stock_reset __llvm_profile_reset_counters

static int clang_step(const char *step) {
    static char buffer[1 << 18];
    uint64_t size = __llvm_profile_get_size_for_buffer();
    if (strcmp(step, "write") == 0)
        return __llvm_profile_write_file();
    if (strcmp(step, "buffer") == 0)
        return __llvm_profile_write_buffer(buffer) || !fwrite(buffer, size, 1, stdout);
    if (strcmp(step, "merge") == 0)
        return __llvm_profile_merge_from_buffer(buffer, fread(buffer, 1, sizeof buffer, stdin));
    if (strcmp(step, "failing-write") == 0)
        return __llvm_profile_write_file() == 0;
    if (strcmp(step, "folder") == 0) {
        const char *folder = __llvm_profile_get_path_prefix();
        free((char *)__llvm_profile_get_filename());
        return puts(folder) < 0;
    }
    if (strcmp(step, "name") == 0)
        return puts(__llvm_profile_get_filename()) < 0;
    __llvm_profile_set_filename(strcmp(step, "default") == 0 ? NULL : step);
    return 0;
}
#else
void __gcov_dump(void), __gcov_reset(void);
#define stock_dump __gcov_dump
#define stock_reset __gcov_reset
#define clang_step(step) 1
#endif

static int take(char **steps) {
    const char *step = *steps;
    if (atoi(step))
        for (int i = atoi(step); i; i--)
            work();
    else if (strcmp(step, "dump") == 0)
        stock_dump();
    else if (strcmp(step, "reset") == 0)
        stock_reset();
    else if (strcmp(step, "dump-all") == 0)
        return profctl_dump();
    else if (strcmp(step, "reset-all") == 0)
        profctl_reset();
    else if (strcmp(step, "start") == 0)
        profctl_start();
    else if (strcmp(step, "kill") == 0)
        return raise(SIGKILL);
    else if (strcmp(step, "chdir") == 0)
        return chdir("/");
    else if (strcmp(step, "clear") == 0)
        return remove("obstacle");
    else if (strcmp(step, "exec") == 0)
        return execlp("true", "true", (char *)NULL);
    else
        return clang_step(step);
    return 0;
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++)
        if (take(arguments + i))
            return 1;
    return 0;
}

// Every way in which libc starts a program. These may run in a vfork child, so they use the stack.
#include "intercept/preload/per_test.h"
#include "intercept/preload/preload.h"
#include "intercept/route.h"

#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct request {
    bool searches, spawns;
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

static __typeof__(execve) *next_execve, *next_execvpe;

// dlsym takes locks that a forked child may find held, so these two are looked up early.
void exec_start(void) {
    next_execve = NEXT(execve);
    next_execvpe = NEXT(execvpe);
}

static int perform(const struct request *request, const char *path, char *const *argv,
                   char *const *environment) {
    if (request->spawns)
        return (request->searches ? NEXT(posix_spawnp) : NEXT(posix_spawn))(
            request->pid, path, request->actions, request->attributes, argv, environment);
    if (!next_execve)
        exec_start();
    return (request->searches ? next_execvpe : next_execve)(path, argv, environment);
}

size_t count_words(char *const *words) {
    size_t count = 0;
    while (words && words[count])
        count++;
    return count;
}

static int perform_intercepted(const struct request *request, const char *path, char *const *argv,
                               char *const *environment, enum route route) {
    bool with_interposer = route == ROUTE_TOOL || route == ROUTE_OBSERVER;
    size_t count = count_words(environment), kept = 0;
    char *entries[count + 4];
    const char *preloads = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *value = after_prefix(environment[i], PRELOAD_VARIABLE "=");
        if (value && with_interposer)
            preloads = value;
        else if (!after_prefix(environment[i], INTERCEPTION_VARIABLE "="))
            entries[kept++] = environment[i];
    }
    char preload[sizeof PRELOAD_VARIABLE + (preloads ? strlen(preloads) : 0) +
                 strlen(interception.library) + 2];
    char *end = stpcpy(preload, PRELOAD_VARIABLE "=");
    if (preloads)
        end = stpcpy(stpcpy(end, preloads), ":");
    stpcpy(end, interception.library);
    if (with_interposer)
        entries[kept++] = preload;
    if (route == ROUTE_OBSERVER)
        entries[kept++] = OBSERVER_ENTRY;
    entries[kept++] = (char *)interception_entry;
    entries[kept] = NULL;
    return perform(request, path, argv, entries);
}

static int launch_compiler(const struct request *request, const char *path, char *const *argv,
                           char *const *environment) {
    size_t count = count_words(argv);
    char *words[count + 4];
    words[0] = (char *)interception.launcher;
    words[1] = "cc";
    words[2] = "--";
    words[3] = (char *)path;
    memcpy(words + 4, argv + 1, count * sizeof *argv);
    return perform_intercepted(request, interception.launcher, words, environment, ROUTE_LAUNCHER);
}

__attribute__((noinline)) static int start_routed(const struct request *request, const char *name,
                                                  char *const *argv, char *const *environment) {
    int saved_errno = errno;
    char found[PATH_MAX];
    const char *path = request->searches ? found : name;
    enum route route = ROUTE_UNTOUCHED;
    if (count_words(argv) && (!request->searches || route_search(name, found)))
        route = route_program(&interception, path, argv);
    errno = saved_errno;
    if (route == ROUTE_UNTOUCHED)
        return perform(request, name, argv, environment);
    if (route == ROUTE_COMPILER)
        return launch_compiler(request, path, argv, environment);
    return perform_intercepted(request, name, argv, environment, route);
}

static int start_serial_harness(const struct request *request, const char *name, char *const *argv,
                                char *const *environment, size_t script_size) {
    size_t count = count_words(argv);
    char *words[count + 1], script[script_size];
    memcpy(words, argv, sizeof words);
    automake_write_script(argv[count - 1], script);
    words[count - 1] = script;
    return start_routed(request, name, words, environment);
}

__attribute__((noinline)) static int start_per_test(const struct request *request, const char *name,
                                                    char *const *argv, char *const *environment) {
    int saved_errno = errno;
    const char *test = per_test_name(argv, environment);
    size_t script_size = test ? 0 : automake_script_size(argv);
    if (script_size)
        return start_serial_harness(request, name, argv, environment, script_size);
    char *entries[count_words(environment) + 1], room[test ? per_test_room(environment) : 1];
    bool is_named = test && per_test_enter(test, environment, entries, room);
    errno = saved_errno;
    if (is_named && !interception_has_build(&interception))
        return perform(request, name, argv, entries);
    return start_routed(request, name, argv, is_named ? entries : environment);
}

// A program under test may call this on a stack of one page, as googletest's death tests do.
static int start_program(const struct request *request, const char *name, char *const *argv,
                         char *const *environment) {
    if (per_test_folder)
        return start_per_test(request, name, argv, environment);
    return (interception_entry ? start_routed : perform)(request, name, argv, environment);
}

static const struct request by_path = {0}, by_search = {.searches = true};

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
EXPORTED int execve(const char *path, char *const argv[], char *const environment[]) {
    return start_program(&by_path, path, argv, environment);
}

EXPORTED int execv(const char *path, char *const argv[]) {
    return start_program(&by_path, path, argv, environ);
}

EXPORTED int execvpe(const char *name, char *const argv[], char *const environment[]) {
    return start_program(&by_search, name, argv, environment);
}

EXPORTED int execvp(const char *name, char *const argv[]) {
    return start_program(&by_search, name, argv, environ);
}

static int start_listed(const struct request *request, const char *name, const char *first,
                        va_list rest, bool has_environment) {
    va_list counter;
    va_copy(counter, rest);
    size_t count = 1;
    while (va_arg(counter, char *))
        count++;
    va_end(counter);
    char *argv[count + 1];
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(rest, char *);
    return start_program(request, name, argv, has_environment ? va_arg(rest, char **) : environ);
}

#define DEFINE_LISTED(function, request, has_environment)                                          \
    EXPORTED int function(const char *name, const char *first, ...) {                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = start_listed(&(request), name, first, rest, has_environment);                 \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

DEFINE_LISTED(execl, by_path, false)
DEFINE_LISTED(execle, by_path, true)
DEFINE_LISTED(execlp, by_search, false)

EXPORTED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const argv[],
                         char *const environment[]) {
    struct request request = {false, true, pid, actions, attributes};
    return start_program(&request, path, argv, environment);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, char *const argv[],
                          char *const environment[]) {
    struct request request = {true, true, pid, actions, attributes};
    return start_program(&request, name, argv, environment);
}

static char *append_quoted(char *end, const char *text) {
    *end++ = '\'';
    for (; *text; text++)
        end = *text == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, text, 1);
    return stpcpy(end, "'");
}

// system and popen start their shell from inside libc, out of reach. That shell is given a command
// that starts another, in the interception. NULL if the command should be left alone.
static char *command_intercepted(const char *command) {
    if (!interception_entry || !command || access(interception.library, R_OK) != 0)
        return NULL;
    char *text =
        malloc(4 * (strlen(interception_entry) + strlen(interception.library) + strlen(command)) +
               128); // a quote grows to four bytes
    if (!text)
        return NULL;
    char *end = append_quoted(stpcpy(text, "export "), interception_entry);
    end = append_quoted(stpcpy(end, " LD_PRELOAD=\"${LD_PRELOAD:+$LD_PRELOAD:}\""),
                        interception.library);
    stpcpy(append_quoted(stpcpy(end, "; exec /bin/sh -c "), command), " sh");
    return text;
}

EXPORTED int system(const char *command) {
    char *wrapped = command_intercepted(command);
    int status = NEXT(system)(wrapped ? wrapped : command);
    free(wrapped);
    return status;
}

EXPORTED FILE *popen(const char *command, const char *mode) {
    char *wrapped = command_intercepted(command);
    FILE *stream = NEXT(popen)(wrapped ? wrapped : command, mode);
    free(wrapped);
    return stream;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

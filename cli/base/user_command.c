#include "cli/base/user_command.h"

#include "cli/base/file.h"
#include "cli/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127, GRACE_MILLISECONDS = 3000, POLL_MILLISECONDS = 10 };

struct pids {
    ARRAY_FIELDS(pid_t);
};

static bool has_pid(const struct pids *pids, pid_t wanted) {
    ARRAY_EACH (pid, pids)
        if (*pid == wanted)
            return true;
    return false;
}

// The parent of a running process, or 0 if it has ended.
static pid_t parent_of(pid_t pid) {
    char *path = xasprintf("/proc/%d/stat", pid);
    struct buffer text = {0};
    const char *name_end = file_read(path, 4096, &text, NULL) ? strrchr(text.data, ')') : NULL;
    pid_t parent = name_end && strlen(name_end) > 4 && name_end[2] != 'Z' ? atoi(name_end + 4) : 0;
    buffer_free(&text);
    free(path);
    return parent;
}

// The command stays in our process group, so that it keeps the terminal. A signal meant for all of
// its processes therefore needs them listed.
static void add_descendants(struct pids *family) {
    struct strings names = {0};
    directory_list("/proc", &names, NULL);
    for (size_t known = 0; known < family->count;) {
        known = family->count;
        ARRAY_EACH (name, &names) {
            pid_t pid = atoi(*name);
            if (pid > 0 && !has_pid(family, pid) && has_pid(family, parent_of(pid)))
                ARRAY_ADD(family, pid);
        }
    }
    strings_free(&names);
}

static void drop_ended(struct pids *family) {
    size_t kept = 0;
    ARRAY_EACH (pid, family)
        if (parent_of(*pid))
            family->items[kept++] = *pid;
    family->count = kept;
}

static void pass_signal_on(pid_t child, struct pids *family, const siginfo_t *signal, bool again) {
    drop_ended(family);
    if (!has_pid(family, child))
        ARRAY_ADD(family, child);
    add_descendants(family);
    // The terminal has already told our whole process group.
    pid_t told = signal->si_code == SI_KERNEL && !again ? getpgrp() : 0;
    ARRAY_EACH (pid, family)
        if (!told || getpgid(*pid) != told)
            kill(*pid, again ? SIGKILL : signal->si_signo);
}

// A shell dies at once, while the programs it started may still be cleaning up.
static void wait_for_stragglers(struct pids *family) {
    drop_ended(family);
    for (int waited = 0; family->count && waited < GRACE_MILLISECONDS;
         waited += POLL_MILLISECONDS) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_MILLISECONDS * 1000000L}, NULL);
        drop_ended(family);
    }
}

static int wait_for_command(pid_t child, const sigset_t *awaited, int *interruption) {
    struct pids family = {0};
    int wait_status = 0;
    time_t first_signal_time = 0;
    while (waitpid(child, &wait_status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(awaited, &signal) < 0 || signal.si_signo == SIGCHLD)
            continue;
        // timeout(1) and others signal a process and then its group, which is one request.
        if (*interruption && time(NULL) - first_signal_time < 2 && signal.si_code != SI_KERNEL)
            continue;
        pass_signal_on(child, &family, &signal, *interruption != 0);
        *interruption = signal.si_signo;
        first_signal_time = time(NULL);
    }
    wait_for_stragglers(&family);
    ARRAY_FREE(&family);
    // The terminal's signal may have ended the child before we got to see ours.
    for (int late; (late = sigtimedwait(awaited, NULL, &(struct timespec){0})) > 0;)
        if (late != SIGCHLD)
            *interruption = late;
    return process_shell_status(wait_status);
}

// A signal that our own parent made us ignore, as nohup does, stays ignored.
static void choose_signals(sigset_t *awaited) {
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigemptyset(awaited);
    sigaddset(awaited, SIGCHLD);
    for (size_t i = 0; i < LENGTH(stopping); i++) {
        struct sigaction action;
        if (sigaction(stopping[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(awaited, stopping[i]);
    }
}

// Returns the cause of the failure.
static int become_command(const struct user_command *command) {
    if (command->environment)
        ARRAY_EACH (change, command->environment)
            strchr(*change, '=') ? putenv(*change) : unsetenv(*change);
    if (command->words[1])
        execvp(command->words[0], command->words);
    else
        execl("/bin/sh", "sh", "-c", command->words[0], NULL);
    return errno;
}

// Returns the cause of a failure, or 0. A pipe that closes on exec carries it from the child.
static int start_command(const struct user_command *command, const sigset_t *mask, pid_t *child) {
    int ends[2], cause = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    fflush(NULL);
    *child = fork();
    if (*child == 0) {
        sigprocmask(SIG_SETMASK, mask, NULL);
        cause = become_command(command);
        _exit(write(ends[1], &cause, sizeof cause) < 0 ? NOT_EXECUTABLE : NOT_FOUND);
    }
    if (*child < 0)
        cause = errno;
    close(ends[1]);
    if (*child > 0 && read(ends[0], &cause, sizeof cause) > 0)
        waitpid(*child, NULL, 0);
    close(ends[0]);
    return cause;
}

bool user_command_run(struct user_command *command, struct error *error) {
    sigset_t awaited, original;
    choose_signals(&awaited);
    // With SIGCHLD ignored, the kernel would discard the status.
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &original);
    pid_t child = 0;
    int interruption = 0, cause = start_command(command, &original, &child);
    if (cause)
        command->status = cause == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
    else
        command->status = wait_for_command(child, &awaited, &interruption);
    sigprocmask(SIG_SETMASK, &original, NULL);
    command->interrupted = interruption != 0;
    if (interruption && command->status == 0)
        command->status = 128 + interruption;
    if (cause == ENOENT && strchr(command->words[0], '='))
        return fail(
            error, STATUS_USAGE,
            "cannot run %s, which sets a variable\nput env before it, or quote the whole command",
            command->words[0]);
    return !cause ||
           fail(error, STATUS_USAGE, "cannot run %s: %s", command->words[0], strerror(cause));
}

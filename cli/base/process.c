#include "cli/base/process.h"

#include "cli/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_SIZE_LIMIT = 256 << 20 };

int process_shell_status(int wait_status) {
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

// A memory file needs no reader while the program runs, so two streams cannot deadlock.
static int capture(posix_spawn_file_actions_t *actions, int stream, const struct buffer *into) {
    int fd = into ? memfd_create("profctl-output", MFD_CLOEXEC) : -1;
    if (fd >= 0)
        posix_spawn_file_actions_adddup2(actions, fd, stream);
    return fd;
}

static bool drain(int fd, struct buffer *into, struct error *error) {
    if (fd < 0)
        return true;
    lseek(fd, 0, SEEK_SET);
    bool ok = file_read_descriptor(fd, "a program's output", OUTPUT_SIZE_LIMIT, into, error);
    close(fd);
    return ok;
}

bool process_run(struct process *process, struct error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int out = capture(&actions, STDOUT_FILENO, process->out);
    int err = capture(&actions, STDERR_FILENO, process->err);
    int cause = (process->out && out < 0) || (process->err && err < 0) ? errno : 0;
    if (process->directory)
        posix_spawn_file_actions_addchdir_np(&actions, process->directory);
    pid_t child = 0;
    if (!cause)
        cause = posix_spawnp(&child, process->argv[0], &actions, NULL, process->argv,
                             process->environment ? process->environment : environ);
    posix_spawn_file_actions_destroy(&actions);

    int wait_status = 0;
    while (!cause && waitpid(child, &wait_status, 0) < 0)
        cause = errno == EINTR ? 0 : errno;
    process->status = process_shell_status(wait_status);
    bool drained = drain(out, process->out, error);
    drained &= drain(err, process->err, error);
    if (cause)
        return fail(error, STATUS_USAGE, "cannot run %s: %s", process->argv[0], strerror(cause));
    return drained;
}

bool process_output(char *const *argv, const char *directory, struct buffer *out,
                    struct error *error) {
    struct buffer err = {0};
    struct process process = {.argv = argv, .directory = directory, .out = out, .err = &err};
    bool ok = process_run(&process, error);
    if (ok && process.status != 0) {
        while (err.size && err.data[err.size - 1] == '\n')
            err.data[--err.size] = 0;
        ok = fail(error, STATUS_USAGE, "%s exited with status %d%s%s", argv[0], process.status,
                  err.size ? ":\n" : "", err.size ? err.data : "");
    }
    buffer_free(&err);
    return ok;
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *program_find(const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? xstrdup(name) : NULL;
    const char *search = getenv("PATH");
    for (search = search ? search : "/bin:/usr/bin";; search++) {
        int length = strcspn(search, ":");
        char *path = length ? xasprintf("%.*s/%s", length, search, name) : concat("./", name, NULL);
        if (is_program(path))
            return path;
        free(path);
        search += length;
        if (!*search)
            return NULL;
    }
}

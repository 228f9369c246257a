// Runs the programs that profctl itself needs: git, compilers, llvm-profdata. The user's own
// command is run by cli/base/user_command.h.
#ifndef PROFCTL_CLI_BASE_PROCESS_H
#define PROFCTL_CLI_BASE_PROCESS_H

#include "cli/base/error.h"
#include "format/bytes.h"

struct process {
    char *const *argv;        // argv[0] is looked up in PATH
    char *const *environment; // NULL for our own
    const char *directory;    // NULL for our own
    struct buffer *out, *err; // what it prints is appended here; NULL leaves the stream as it is
    int status;               // the result, as a shell has it: 128 plus the number of a signal
};

// Waits for the program. Fails only if it could not be started.
bool process_run(struct process *process, struct error *error);

// Appends its standard output to `out`. Unless it exits 0, fails with what it wrote to stderr.
bool process_output(char *const *argv, const char *directory, struct buffer *out,
                    struct error *error);

// A status from waitpid, as a shell has it.
int process_shell_status(int wait_status);

// The path that exec would run for `name`, or NULL.
char *program_find(const char *name);

#endif

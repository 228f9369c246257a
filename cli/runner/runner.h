// Running tests: what is set up before the user's command, and saved after it.
#ifndef PROFCTL_CLI_RUNNER_RUNNER_H
#define PROFCTL_CLI_RUNNER_RUNNER_H

#include "cli/base/command.h"
#include "cli/base/user_command.h"

// Forgets every earlier run, and keeps what was built.
bool results_new_generation(const char *dir, struct error *error);

struct runner;

// Makes the results directory and a session in it, and appends what the command needs to
// `environment`, in the form that user_command takes. Reads run_options from the arguments, and the
// selection from the directory if one is saved there. Returns NULL on failure.
NEEDS_ERROR(4)
struct runner *runner_prepare(const char *dir, const struct arguments *arguments,
                              struct strings *environment, struct error *error);

// After the command, however it ended: records losses, leaves ordinary profiles and markers, and
// frees the run. Fails with STATUS_DATA if data was lost; results_load then reports that too,
// unless not even the loss could be stored.
bool runner_finish(struct runner *runner, const struct user_command *command, struct error *error);

#endif

// Runs the CMD that the user gave to `build`, `run` or `cover`, on our own terminal and streams.
#ifndef PROFCTL_CLI_BASE_USER_COMMAND_H
#define PROFCTL_CLI_BASE_USER_COMMAND_H

#include "cli/base/error.h"
#include "cli/base/text.h"

struct user_command {
    // NULL-terminated and not empty. A single word is run by sh -c.
    char *const *words;
    // Changes to our environment, in order: "NAME=VALUE" sets and "NAME" unsets. May be NULL.
    const struct strings *environment;
    // The result, as a shell has it: 127 if not found, 126 if not executable, 128 plus the number
    // of a signal. Never 0 after an interruption.
    int status;
    bool interrupted;
};

// Waits for the command. SIGINT, SIGTERM, SIGHUP and SIGQUIT stop it and its descendants (a second
// signal kills them) but not us, so that the caller can save what there is. Fails, with `status`
// set as well, only if the command could not be started.
bool user_command_run(struct user_command *command, struct error *error);

#endif

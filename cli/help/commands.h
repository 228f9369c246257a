// Every command, each defined in the folder of its job.
#ifndef PROFCTL_CLI_HELP_COMMANDS_H
#define PROFCTL_CLI_HELP_COMMANDS_H

#include "cli/base/command.h"

// In the order of the help text; NULL-terminated.
extern const struct command *const *all_commands(void);

const struct command *command_named(const char *name, struct error *error);

#endif

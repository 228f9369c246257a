// Every command, each defined in the file of its name.
#ifndef PROFCTL_CLI_COMMANDS_COMMANDS_H
#define PROFCTL_CLI_COMMANDS_COMMANDS_H

#include "cli/base/command.h"

// In the order of the help text; NULL-terminated.
extern const struct command *const *all_commands(void);

const struct command *command_named(const char *name, struct error *error);

#endif

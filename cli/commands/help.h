// What profctl says about itself, in each form, all from the commands' own tables.
#ifndef PROFCTL_CLI_COMMANDS_HELP_H
#define PROFCTL_CLI_COMMANDS_HELP_H

#include "cli/base/command.h"

extern const char help_introduction[], help_example[], help_exit_statuses[];

void print_command_help(const struct command *command);
// The page of one command, or of profctl itself if that is NULL.
void print_manual(const struct command *command);
void print_bash_completion(void);
void print_zsh_completion(void);

#endif

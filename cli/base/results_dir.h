// Where the results directory is. docs/architecture.md lists what it holds.
#ifndef PROFCTL_CLI_BASE_RESULTS_DIR_H
#define PROFCTL_CLI_BASE_RESULTS_DIR_H

#include "cli/base/command.h"

// Canonical: from --dir, else PROFCTL_DIR, else .profctl in the current directory.
char *results_dir_path(const struct arguments *arguments);

// Makes the directory, which git ignores. Commands delete files inside it, so a checkout, or a
// directory with a .gitignore of its own, is refused.
bool results_dir_create(const char *dir, struct error *error);
bool results_dir_was_made(const char *dir);

#endif

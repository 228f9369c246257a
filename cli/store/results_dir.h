// Where the results directory is. docs/architecture.md lists what it holds.
#ifndef PROFCTL_CLI_STORE_RESULTS_DIR_H
#define PROFCTL_CLI_STORE_RESULTS_DIR_H

#include "cli/base/command.h"

// Canonical: from --dir, else PROFCTL_DIR, else .profctl in the current directory.
char *results_dir_path(const struct arguments *arguments);

// For commands that go on with a build. As above, but if the current directory has no .profctl,
// the nearest one above it in the same git work tree will do.
char *results_dir_find(const struct arguments *arguments);
// For a launcher, which a build system runs in many directories. The nearest .profctl that
// `has_build` accepts, else the one at the top of the git work tree.
char *results_dir_for_launcher(const struct arguments *arguments, bool (*has_build)(const char *));

// Makes the directory, which git ignores. Commands delete files inside it, so a checkout, or a
// directory with a .gitignore of its own, is refused.
bool results_dir_create(const char *dir, struct error *error);
bool results_dir_was_made(const char *dir);

// Waits for any other collection of the directory, and holds it until the descriptor is closed.
// Returns -1 if that cannot be done, which is no reason to stop.
int results_lock(const char *dir);

#endif

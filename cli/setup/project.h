// The checkout that `profctl init` writes a configuration for, as git knows it.
#ifndef PROFCTL_CLI_SETUP_PROJECT_H
#define PROFCTL_CLI_SETUP_PROJECT_H

#include "cli/selection/git.h"

struct project {
    struct repository repository;
    // Relative to the top of the checkout. The files are those that git tracks or would add.
    struct strings files, submodules;
};

// The checkout around the current directory. It is to be freed even after a failure.
NEEDS_ERROR(2) bool project_read(struct project *project, struct error *error);
void project_free(struct project *project);

// The branch that changes are likely to be merged into, or "HEAD" if there is no commit yet.
char *project_main_branch(const struct project *project);

bool project_ignores(const struct project *project, const char *path);

#endif

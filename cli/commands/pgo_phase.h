// The start and end of a build in the modes pgo and use, around what cli/warm/user_build.h does.
#ifndef PROFCTL_CLI_COMMANDS_PGO_PHASE_H
#define PROFCTL_CLI_COMMANDS_PGO_PHASE_H

#include "cli/selection/selection.h"

struct phase {
    const char *dir;
    enum mode mode; // MODE_PGO or MODE_USE
    bool allows_stale;
    bool is_second_round; // clang's context-sensitive one; in MODE_PGO
};

// A build that uses a profile and is given no selection has that of the training. `arguments` may
// hold any options besides. Returns the exit status.
int phase_run(const struct phase *phase, const struct arguments *arguments, char *const *command,
              struct error *error);

// `profctl build` in these modes.
bool is_pgo_build(const struct arguments *arguments);
int pgo_build(const struct arguments *arguments, struct error *error);

#endif

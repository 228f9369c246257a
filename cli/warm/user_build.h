// Runs of the user's build under interception. Each function fills `environment` with NAME=VALUE
// entries to add to the environment of the user's command, which the caller then runs.
//
//     build_begin(...);  build_run_command(...);  build_end(...);
#ifndef PROFCTL_CLI_WARM_USER_BUILD_H
#define PROFCTL_CLI_WARM_USER_BUILD_H

#include "cli/base/user_command.h"
#include "cli/selection/selection.h"

// Creates the results directory, saves the selection, and makes the outputs that it concerns look
// out of date to the build tools. For `build`, `cover` and `pgo`.
bool build_begin(const struct selection *selection, const char *dir, struct strings *environment,
                 struct error *error);

// For `run`: goes on with the last build's selection, so that `make check` neither undoes the
// instrumentation nor compiles without it. Adds nothing if no `build` made the directory.
// What a plain build has undone since is unmeasured, unless the command builds it again.
bool build_resume(const char *dir, struct strings *environment, struct error *error);

// For --per-test. If neither of those added the interposer, adds one that leaves compilers alone.
bool build_ensure_interposer(const char *dir, struct strings *environment, struct error *error);

// Like user_command_run, and with the interposer if the command's environment is from above.
bool build_run_command(struct user_command *command, struct error *error);

// Tidies the step log, and drops the steps of other build trees. Fails with STATUS_DATA, naming
// each cause once, if a step is STEP_UNMEASURED. Nothing depends on this being reached.
bool build_end(const char *dir, struct error *error);

// All three steps, for a command as `profctl build` takes it. Other trees stay, since
// several builds may lead to one report. Returns the exit status.
int build_run(const struct selection *selection, const char *dir, char *const *command,
              struct error *error);

#endif

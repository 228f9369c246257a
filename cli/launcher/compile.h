// Compiles a job's sources: with the user's own command if they hold no selected code, and else
// with the plugin.
#ifndef PROFCTL_CLI_LAUNCHER_COMPILE_H
#define PROFCTL_CLI_LAUNCHER_COMPILE_H

#include "cli/launcher/job.h"

// Finishes the job, and returns its exit status.
int compile_sources(struct job *job, struct error *error);

#endif

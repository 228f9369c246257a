// Links: gives them the runtimes that their objects may need, and notes what came out. A runtime is
// an archive, so a module with no counters takes nothing from it.
#ifndef PROFCTL_CLI_LAUNCHER_LINK_H
#define PROFCTL_CLI_LAUNCHER_LINK_H

#include "cli/launcher/job.h"

// Lets later links know that objects of the job's toolchain exist, whichever driver links them.
void link_note_toolchain(const struct job *job);

// Appends what goes after the user's words.
void link_add_runtimes(struct job *job, struct strings *argv);

// Runs a link whose own sources, if any, are not instrumented. Returns the exit status.
int link_plain_sources(struct job *job, enum voice voice);

// Completes the step from the linked file.
bool link_describe(struct job *job, const char *module, struct error *error);

#endif

// The training summary: how many processes ran and how they ended, the share of functions that they
// reached, the hottest ones, and what was then compiled with the profile.
//
// Profiles count modules and units, and users think of processes and functions. One run of app with
// libz.so is two runs of modules, and one process. An inline function in 40 units is one function.
#ifndef PROFCTL_CLI_PGO_SUMMARY_H
#define PROFCTL_CLI_PGO_SUMMARY_H

#include "cli/pgo/trained_functions.h"

// As opposed to a module that was built for coverage, or whose profiles a stock runtime wrote.
bool module_is_training(const struct module *module);

// Appends the text. Fails with STATUS_DATA if no function was reached.
bool summarize_training(struct profile_index *profile_index, struct build_index *build_index,
                        struct buffer *out, struct error *error);

// The functions of the training so far. Also fails if any of it was lost.
bool training_read(const char *dir, struct trained_functions *functions, struct error *error);

// Appends which outputs of the optimised build got a profile. libtool and others hide what a single
// compile says.
bool summarize_use(const char *dir, const struct selection *selection, struct buffer *out,
                   struct error *error);

#endif

// The times of outputs on disk; cli/warm/warm.h says what stamps are for.
#ifndef PROFCTL_CLI_STORE_STAMP_H
#define PROFCTL_CLI_STORE_STAMP_H

#include "cli/store/step.h"

#include <time.h>

// Gives the file a stamp. Returns its name, or NULL.
char *stamp_create(const char *dir, const char *path, struct error *error);

void stamp_remove(const char *dir, const char *stamp);
// Whether the last build made the stamp, or one of its build tools met it.
bool stamp_was_seen(const char *dir, const char *stamp);

// A hash of the file's size and time; 0 if it is missing.
uint64_t output_state(const char *path);

// Where the step's output is now: the build may have moved it.
char *output_place(const char *dir, const struct step *step);
bool is_later(struct timespec a, struct timespec b);
// Whether the file was modified after the step, whose output is at `place`, was made.
bool is_newer_than_output(const char *path, const char *dir, const struct step *step,
                          const char *place);
// Makes an output look out of date to every build.
void output_age(const char *path);

#endif

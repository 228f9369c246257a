// The times of outputs on disk; cli/warm/warm.h says what backdates are for.
#ifndef PROFCTL_CLI_STORE_BACKDATE_H
#define PROFCTL_CLI_STORE_BACKDATE_H

#include "cli/base/map.h"
#include "cli/store/step.h"

#include <time.h>

// Gives the file a backdate that is older than its sources. Returns the name of its entry, or NULL.
char *backdate_create(const char *dir, const char *path, const struct strings *sources,
                      struct error *error);
// Removes the entries of files that are gone or were made again, unless their names are in `kept`.
bool backdates_tidy(const char *dir, const struct map *kept, struct error *error);
bool backdates_are_in_use(const char *dir);
// Whether the last build made the backdate, or one of its build tools met it.
bool backdate_was_seen(const char *dir, const char *backdate);

// A hash of the file's size and time; 0 if it is missing.
uint64_t output_state(const char *path);

// Where the step's output is now: the build may have moved it.
char *output_place(const char *dir, const struct step *step);
bool is_later(struct timespec a, struct timespec b);
// Whether the file was modified after the step, whose output is at `place`, was made.
bool is_newer_than_output(const char *path, const char *dir, const struct step *step,
                          const char *place);

#endif

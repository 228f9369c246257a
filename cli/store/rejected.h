// Damaged files, set aside in rejected/ with their reasons. They count as lost data for as long as
// they are there.
#ifndef PROFCTL_CLI_STORE_REJECTED_H
#define PROFCTL_CLI_STORE_REJECTED_H

#include "cli/base/error.h"
#include "cli/base/text.h"

// Moves the file there, or with `copy` leaves it where it is too.
bool reject_file(const char *dir, const char *path, const char *reason, bool copy,
                 struct error *error);

// Appends a message for each file that is there.
bool rejected_list(const char *dir, struct strings *messages, struct error *error);

#endif

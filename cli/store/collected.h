// The names of the ordinary profiles in collected/.
#ifndef PROFCTL_CLI_STORE_COLLECTED_H
#define PROFCTL_CLI_STORE_COLLECTED_H

#include "cli/base/text.h"

// "NAME-ID.SUFFIX", with NAME from the last part of a path.
char *collected_name(const char *path, uint64_t id, const char *suffix);
// Whether a file in collected/ is one of ours.
bool is_collected_name(const char *name);

#endif

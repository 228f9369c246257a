// The names of the ordinary profiles in collected/.
#ifndef PROFCTL_CLI_STORE_COLLECTED_H
#define PROFCTL_CLI_STORE_COLLECTED_H

#include "cli/base/text.h"

// "NAME-ID.SUFFIX", with NAME from the last part of a path.
char *collected_name(const char *path, uint64_t id, const char *suffix);
// Whether a file in collected/ is one of ours.
bool is_collected_name(const char *name);

// What llvm-profdata made of the raw profiles. If they are of several kinds, each has its own file.
#define MERGED_PROFDATA "merged.profdata"
char *merged_profdata_name(uint64_t raw_version);

// False if the name is not that of a .gcda.
bool collected_gcda_unit(const char *name, uint64_t *unit);

#endif

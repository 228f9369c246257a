// pgo/profile/ in the results directory: the profile that a build in use mode reads.
//
//     ID.gcda           for each of GCC's units that a process loaded
//     ID.loaded         the same for clang's, but empty
//     NAME.vN.profraw   for each of clang's modules; N is the version of the format
//     KEY-TOOLCHAIN.profdata   those, merged by the first compile that needs them
#ifndef PROFCTL_CLI_STORE_TRAINING_PROFILE_H
#define PROFCTL_CLI_STORE_TRAINING_PROFILE_H

#include "cli/store/pgo.h"
#include "cli/toolchain/toolchain.h"

// The names of those files, for the caller to free. Of the last kind, just KEY and its dash.
char *training_gcda_name(uint64_t unit);
char *training_loaded_name(uint64_t unit);
char *training_profraw_name(uint64_t layout, uint32_t version);
char *training_profdata_prefix(uint64_t key);

bool training_has_unit(const char *dir, uint64_t unit);
bool training_has_clang(const char *dir);
// The caller frees these paths. The first lacks its suffix; the second is NULL on failure.
char *training_gcda_stem(const char *dir, uint64_t unit);
char *training_profdata(const char *dir, const struct use_plan *plan,
                        const struct toolchain *toolchain, struct error *error);

#endif

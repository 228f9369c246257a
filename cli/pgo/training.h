// What the training runs amount to: a copy of their profiles in pgo/profile/, which later runs do
// not disturb while a build reads it.
//
//     ID.gcda           for each of GCC's units that a process loaded
//     ID.loaded         the same for clang's, but empty
//     NAME.vN.profraw   for each of clang's modules; N is the version of the format
//     KEY-TOOLCHAIN.profdata   those, merged by the first compile that needs them
#ifndef PROFCTL_CLI_PGO_TRAINING_H
#define PROFCTL_CLI_PGO_TRAINING_H

#include "cli/pgo/store.h"

// Collects the results, and sets the plan's key and is_context_sensitive. Fails with STATUS_DATA if
// training was lost, or executed nothing. Appends the training summary to `summary`.
bool training_prepare(const char *dir, struct use_plan *plan, struct buffer *summary,
                      struct error *error);

bool training_has_unit(const char *dir, uint64_t unit);
bool training_has_clang(const char *dir);

// The caller frees these paths. The first lacks its suffix; the second is NULL on failure.
char *training_gcda_stem(const char *dir, uint64_t unit);
char *training_profdata(const char *dir, const struct use_plan *plan,
                        const struct toolchain *toolchain, struct error *error);

#endif

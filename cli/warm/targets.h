// The log of the targets that a build tool made under profctl from selected files, other than by
// one compile: archives, programs, stripped copies, libtool's objects. It says that they need not
// be made again. An entry has the format of a step, with `output`, `output_state` and `files`.
#ifndef PROFCTL_CLI_WARM_TARGETS_H
#define PROFCTL_CLI_WARM_TARGETS_H

#include "cli/store/step.h"

// `path` is canonical. A failure only costs a rebuild.
void target_save(const char *dir, const char *path, const struct strings *files);
// Whether the file is as it was saved, and was made with all these files selected.
bool target_holds(const char *dir, const char *path, const struct strings *files);

// Drops the targets that rest on a dropped step, or on none of the kept ones.
void targets_review(const char *dir, const struct steps *kept, const struct steps *dropped);

#endif

// The files that a report leaves out whole.
#ifndef PROFCTL_CLI_VERDICT_EXCLUDED_PATHS_H
#define PROFCTL_CLI_VERDICT_EXCLUDED_PATHS_H

#include "cli/selection/selection.h"

// Whether a pattern of --exclude matches the file or one of its directories, or it is one of the
// system's headers that --all took along. `path` is canonical.
bool path_is_excluded(const char *path, const struct strings *patterns,
                      const struct selection *selection);
// The first that matches, or NULL.
const char *excluding_pattern(const char *path, const struct strings *patterns, const char *root);

#endif

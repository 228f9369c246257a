// Finds the lines that --exclude-line leaves out.
#ifndef PROFCTL_CLI_WAIVERS_STATEMENTS_H
#define PROFCTL_CLI_WAIVERS_STATEMENTS_H

#include "cli/moves/chunks.h"
#include "cli/waivers/waivers.h"

// For each line of the side's one file, from 0: a pattern, if all its code lies in statements that
// match one; else NULL. The caller frees the array.
const char **match_statements(const struct waiving *waiving, const struct side *side);

#endif

// Rules of the user's list that selected nothing, which is usually a mistake in a name or a path.
#ifndef PROFCTL_CLI_VERDICT_UNUSED_RULES_H
#define PROFCTL_CLI_VERDICT_UNUSED_RULES_H

#include "cli/verdict/evidence.h"
#include "cli/verdict/verdict.h"

// Adds a warning for each. If nothing was compiled, only the rules that name no file of the tree
// are known to be wrong.
void warn_of_unused_rules(const struct evidence *evidence, bool compiled, struct verdict *verdict);

#endif

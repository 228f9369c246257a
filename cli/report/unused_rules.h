// Rules of the user's list that selected nothing, which is usually a mistake in a name or a path.
#ifndef PROFCTL_CLI_REPORT_UNUSED_RULES_H
#define PROFCTL_CLI_REPORT_UNUSED_RULES_H

#include "cli/report/evidence.h"
#include "cli/report/verdict.h"

// Adds a warning for each.
void warn_of_unused_rules(const struct evidence *evidence, struct verdict *verdict);

#endif

// Rules that no time of their target gets to run (see build_tool_keeps). profctl can neither have
// such a target made again nor have a plain build undo it, so it tells the user.
#ifndef PROFCTL_CLI_WARM_FIXED_RULES_H
#define PROFCTL_CLI_WARM_FIXED_RULES_H

#include "cli/base/map.h"
#include "cli/base/text.h"

// Starts as all zeros. The keys are canonical paths of targets.
struct fixed_rules {
    struct map skipped; // struct strings: the changed files that each seems to be made from
    struct map lasting; // those that are instrumented
};

// Takes over the files.
void fixed_rules_add_skipped(struct fixed_rules *rules, const char *target, struct strings files);
void fixed_rules_add_lasting(struct fixed_rules *rules, const char *target);

// Names the lasting targets. If the command `succeeded`, also the skipped ones with a file that was
// never compiled. Frees the rules.
void fixed_rules_tell(struct fixed_rules *rules, const char *dir, bool succeeded);

#endif

// Rules for the members of an archive, such as `lib.a: lib.a(f.o)`. No time that make is told for
// lib.a gets f.o made again (intercept/archive.h), so this changes the member's date on disk. At
// the worst, the next plain build compiles f.c once for nothing.
#ifndef PROFCTL_CLI_WARM_MEMBERS_H
#define PROFCTL_CLI_WARM_MEMBERS_H

#include "cli/warm/lineage.h"

// Outdates the members that come from selected files, of those that the target's rule names.
void members_outdate(struct lineage_finder *finder, struct build_tool *tool, const char *target);

#endif

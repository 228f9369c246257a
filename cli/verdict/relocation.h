// A build may be judged in another checkout than the one that it was made in, as by a later CI job.
#ifndef PROFCTL_CLI_VERDICT_RELOCATION_H
#define PROFCTL_CLI_VERDICT_RELOCATION_H

#include "cli/verdict/evidence.h"

// If `dir` was carried to the top of a copy of the tree, and we are in that copy, makes it the root
// and points the files there. Their hashes are still checked, so a wrong copy reads as stale.
void follow_moved_tree(const char *dir, const char *given_root, struct evidence *evidence);

// NULL for a file outside the old root.
char *moved_path(const char *path, const char *old_root, const char *new_root);

#endif

// The files below a directory.
#ifndef PROFCTL_CLI_BASE_TREE_H
#define PROFCTL_CLI_BASE_TREE_H

#include "cli/base/error.h"
#include "cli/base/text.h"

enum tree_entry { TREE_FILE, TREE_LINK_TO_FILE, TREE_DIRECTORY };

// Whether to list this file, or to enter this directory.
typedef bool tree_filter(const char *path, enum tree_entry entry, const void *context);

// Appends the paths of regular files, in no order. Links to directories are not followed, and a
// directory that is missing is empty. Lists what it can even if it fails. `filter` may be NULL.
bool tree_list(const char *directory, tree_filter *filter, const void *context,
               struct strings *paths, struct error *error);

bool is_directory(const char *path);
// Whether `directory` has an entry of that name.
bool directory_has(const char *directory, const char *name);

#endif

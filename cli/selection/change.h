// The added and changed lines of the tree's source files, and the ways to find them.
#ifndef PROFCTL_CLI_SELECTION_CHANGE_H
#define PROFCTL_CLI_SELECTION_CHANGE_H

#include "cli/base/map.h"
#include "cli/selection/selection.h"

// Starts as all zeros.
struct change {
    bool tree_is_optional; // a diff none of whose sources exist is taken at its word
    struct map files;      // of struct selected_file, by canonical path
};

// The work tree of `repository` against its merge base with `revision`.
struct repository;
bool change_from_git(struct change *change, const struct repository *repository,
                     const char *revision, const char *results_dir, struct error *error);

// The tree at `root` must already have the diff applied. Alters the text.
bool change_from_diff(struct change *change, const char *name, struct buffer *text,
                      const char *root, struct error *error);

// What the line: rules of the selection's list name.
void change_from_list(struct change *named, const struct selection *selection);

// Ranges may come in any order, and overlap.
void change_add(struct change *change, const char *path, uint32_t first, uint32_t last);
// Moves the files to the selection, sorted and hashed, and leaves the change empty.
void change_finish(struct change *change, struct selection *selection);

// By git's test: a NUL near the start.
bool source_is_binary(const char *path);

#endif

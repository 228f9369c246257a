// The changed files of a tree with their added and changed lines, and the ways to find them.
#ifndef PROFCTL_CLI_SELECTION_CHANGE_H
#define PROFCTL_CLI_SELECTION_CHANGE_H

#include "cli/base/map.h"
#include "cli/selection/selection.h"
#include "cli/selection/sources.h"

// Starts as all zeros, but for the root of its sources.
struct change {
    bool tree_is_optional; // a source that does not exist is taken at the word of the diff
    struct sources sources;
    struct map files; // of struct selected_file, by canonical path
    struct baseline baseline;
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
// The lines that the patch adds, by the numbers that it states.
struct patch;
void change_add_patch(struct change *change, const char *path, const struct patch *patch);
// Whether the patch renames something else to a source, all of whose lines are then new.
bool patch_makes_source(const struct patch *patch);
// All the lines of a file, which is not read to count them.
void change_add_whole(struct change *change, const char *path);
// Why the file changed and has no line to judge. Lines that are added to it overrule this.
void change_omit(struct change *change, const char *path, enum omission omission);

// Where to put the lines that the change removed from this file; NULL if no report needs them.
struct base_file *change_base_file(struct change *change, const char *path);

// Moves the files and the baseline to the selection, sorted and hashed, and leaves the change
// empty. Those of a list are all sources.
void change_finish(struct change *change, struct selection *selection);

#endif

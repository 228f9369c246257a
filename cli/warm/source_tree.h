// Finds sources by their names, and what they include, where no compiler has listed it. The tree is
// read only when a question needs it. Every answer errs by finding too much.
#ifndef PROFCTL_CLI_WARM_SOURCE_TREE_H
#define PROFCTL_CLI_WARM_SOURCE_TREE_H

#include "cli/base/map.h"
#include "cli/base/text.h"

// Starts with only `root` set.
struct source_tree {
    const char *root;
    struct strings walked; // the directories that `by_name` covers
    struct map by_name;    // struct strings: the paths that end in this name
    struct map named[2];   // struct strings: see source_tree_named
};

// Appends the canonical paths that `name` may stand for in a build that runs in `cwd`. Given a
// `target` that was made from it, only those whose directories are most like the target's.
void source_tree_find(struct source_tree *tree, const char *cwd, const char *name,
                      const char *target, struct strings *paths);

// The files that the directives of the file at `path` name: those of #line, and on request the
// headers. Any string in a #define counts as a header, for the sake of `#include MACRO`.
const struct strings *source_tree_named(struct source_tree *tree, const char *cwd, const char *path,
                                        bool with_headers);

void source_tree_free(struct source_tree *tree);

#endif

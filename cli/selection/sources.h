// Which files of a tree a compiler is expected to read.
#ifndef PROFCTL_CLI_SELECTION_SOURCES_H
#define PROFCTL_CLI_SELECTION_SOURCES_H

#include "cli/base/map.h"
#include "cli/selection/include_lines.h"

// Starts with only `root` set.
struct sources {
    const char *root;
    bool searched[NAMING_COUNT];
    struct map named[NAMING_COUNT];
    struct map kinds;       // by path
    struct map build_trees; // whether each directory is one
};

enum file_kind {
    FILE_SOURCE,
    FILE_LIKE_CODE, // text that looks like code, though nothing else says that it is
    FILE_TEXT,
    FILE_LARGE_TEXT, // not worth comparing or hashing on the chance that a compiler reads it
    FILE_BINARY,
};

// By the ending of the name. If that leaves a doubt, by the look of the text and by whether the
// tree includes such a name. The file need not exist.
enum file_kind sources_kind_of(struct sources *sources, const char *path);
void sources_free(struct sources *sources);

// A directory is no build tree for the sake of a file that git tracks, such as a project's own
// args.gn. To be called for all tracked files before is_by_product.
void sources_note_tracked(struct sources *sources, const char *top, const char *name);
// Whether a build or quilt made the untracked file `name` below the directory `top`.
bool is_by_product(struct sources *sources, const char *top, const char *name);

#endif

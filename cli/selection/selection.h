// What the user chose to measure, from the options down to a profile list. `build` and `flags`
// store it in the results directory, where the compiler launcher and `report` find it.
#ifndef PROFCTL_CLI_SELECTION_SELECTION_H
#define PROFCTL_CLI_SELECTION_SELECTION_H

#include "cli/base/command.h"
#include "cli/diff/baseline.h"
#include "cli/selection/omission.h"
#include "cli/source/anchors.h"
#include "select/settings.h"

enum selection_origin { SELECTION_CHANGE, SELECTION_LIST, SELECTION_ALL };

// A file that a change touched, or that a list names in a line: rule.
struct selected_file {
    char *path;                     // canonical
    uint64_t hash;                  // file_hash when it was selected
    ARRAY(struct line_range) lines; // added or changed; sorted and disjoint
    enum omission omission;
    bool looks_like_code; // of one that is no source: a warm tree compiles its readers again
};

// Sorted by path.
struct selected_files {
    ARRAY_FIELDS(struct selected_file);
};

// The range of the file's lines that holds this one, or NULL.
static inline const struct line_range *selected_range_of(const struct selected_file *file,
                                                         uint32_t line) {
    return ARRAY_FIND(range, &file->lines, range->last < line ? -1 : range->first > line);
}

void selected_files_sort(struct selected_files *files);
// Takes a changed file for a source: reads it, and sets its hash, its omission and its last line.
void selected_file_examine(struct selected_file *file);

struct selection {
    enum selection_origin origin;
    enum mode mode;
    enum hook hook;
    bool stock_runtime;
    bool no_plugin;       // only in count mode, and with the stock runtime
    char *ignorelist;     // in filter mode; else NULL
    char *root;           // canonical: the top of the git work tree, or else the current directory
    bool is_by_lines;     // it is the lines in `index` and no more, as that of a change is
    bool selects_headers; // some of `files` is no unit
    struct span index;    // see file_index.h: of `files`, and of the `others` that have lines
    void *mapping;        // of a file that holds the index, or NULL if that is on the heap
    // A selection by lines that was loaded for one compiler call has none of the rest.
    char *list_name; // the user's file under --list, for messages; else NULL
    char *list_text;
    struct list *list;
    struct selected_files files;  // the sources
    struct selected_files others; // the other files of a change, each with its omission
    struct baseline baseline;     // of a change; saved with it, but loaded only by baseline_load
};

struct selection_request {
    const struct arguments *arguments;
    const char *results_dir; // whose files are no part of a change
    enum mode default_mode;
    bool tree_is_optional; // a diff may come without its tree
};

bool selection_is_given(const struct arguments *arguments);
// With none of --base, --diff and --list, selects everything.
NEEDS_ERROR(3)
bool selection_make(const struct selection_request *request, struct selection *selection,
                    struct error *error);

// Applies those of --mode, --hook, --runtime and --no-plugin that are given.
bool selection_take_options(struct selection *selection, const struct arguments *arguments,
                            struct error *error);

// Sets `index` and the two fields before it, from the list and the files.
void selection_index(struct selection *selection);
// Makes sources of the `others` that are not code by their look, but are in the set of paths.
struct map;
void selection_adopt(struct selection *selection, const struct map *compiled);

void selection_free(struct selection *selection);

// A hash of the mode, hook, runtime and root, and of plugin options in the environment.
uint64_t options_key(const struct selection *selection);
// A hash of the selection's list, or 0 if there is none.
uint64_t selection_key(const struct selection *selection);

#endif

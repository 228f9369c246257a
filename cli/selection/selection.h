// What the user chose to measure, from the options down to a profile list. `build` and `flags`
// store it in the results directory, where the compiler launcher and `report` find it.
#ifndef PROFCTL_CLI_SELECTION_SELECTION_H
#define PROFCTL_CLI_SELECTION_SELECTION_H

#include "cli/base/command.h"
#include "select/settings.h"

enum selection_origin { SELECTION_CHANGE, SELECTION_LIST, SELECTION_ALL };

struct line_range {
    uint32_t first, last;
};

// A source file that a change touched, or that a list names in a line: rule.
struct selected_file {
    char *path;                     // canonical
    uint64_t hash;                  // file_hash when it was selected
    ARRAY(struct line_range) lines; // added or changed; sorted and disjoint
};

struct selection {
    enum selection_origin origin;
    enum mode mode;
    enum hook hook;
    bool stock_runtime;
    char *root;      // canonical: the top of the git work tree, or else the current directory
    char *list_name; // the user's file under --list, for messages; else NULL
    char *list_text;
    struct list *list;
    ARRAY(struct selected_file) files; // sorted by path
};

#define BASE_OPTION                                                                                \
    {"base", "REV", "select what the work tree changed since its merge base with REV"}
#define DIFF_OPTION {"diff", "FILE", "select what a unified diff changed; - is standard input"}
#define ROOT_OPTION                                                                                \
    {"root", "DIR", "where relative paths start (default: the top of the work tree)"}

// --base, --diff, --list, --all and --root.
extern const struct option_spec selection_options[];
// --mode, --hook and --runtime.
extern const struct option_spec instrumentation_options[];

bool selection_is_given(const struct arguments *arguments);
// With none of --base, --diff and --list, selects everything.
bool selection_from_arguments(const struct arguments *arguments, enum mode default_mode,
                              struct selection *selection, struct error *error);
// The same for a list that is to be used elsewhere: a diff may then come without its tree.
bool selection_for_printing(const struct arguments *arguments, struct selection *selection,
                            struct error *error);

bool selection_save(const struct selection *selection, const char *dir, struct error *error);
bool selection_is_saved(const char *dir);
bool selection_load(const char *dir, struct selection *selection, struct error *error);
void selection_free(struct selection *selection);

#endif

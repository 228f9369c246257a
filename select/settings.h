// The options that both plugins take, and what both do with a function once they know where it is.
// Messages are returned as strings that the caller reports through its compiler and frees.
#ifndef PROFCTL_SELECT_SETTINGS_H
#define PROFCTL_SELECT_SETTINGS_H

#include "select/ignorelist.h"
#include "select/list.h"

enum hook { HOOK_AUTO, HOOK_ALWAYS, HOOK_NEVER };
// Records store these numbers.
enum mode { MODE_COUNT, MODE_HIT, MODE_PGO, MODE_USE, MODE_PROBE, MODE_FILTER };

static inline bool mode_has_witnesses(enum mode mode) {
    return mode == MODE_HIT || mode == MODE_PROBE;
}
static inline bool mode_has_runtime(enum mode mode) {
    return mode != MODE_USE && mode != MODE_FILTER;
}
static inline bool mode_measures_lines(enum mode mode) {
    return mode == MODE_COUNT || mode_has_witnesses(mode);
}

// NULL-terminated, in the order of their enums.
extern const char *const hook_names[];
extern const char *const mode_names[];
// list, root, hook, section, explain, mode, dir, digest, trained and ignorelist; NULL-terminated.
extern const char *const setting_keys[];

// Starts as all zeros.
struct settings {
    char *list_path;       // NULL selects everything
    char *root;            // canonical after settings_finish
    char *section;         // NULL for the default
    char *results_dir;     // for a program that finds no PROFCTL_DIR; may be NULL
    char *digest;          // of the list: unused but for making compiler caches see a change
    char *trained_path;    // see select/trained.h; may be NULL
    char *ignorelist_path; // only in filter mode; may be NULL
    enum hook hook;
    enum mode mode;
    bool explain;
    bool hook_given;  // so the user has chosen profctl's runtime
    bool is_firmware; // see format/firmware.h
    struct list *list;
    struct ignorelist *ignorelist;
    unsigned given; // which keys were set, so that the environment does not override them
};

// Sets one option; a NULL value is allowed for `explain`. Returns what is wrong, or NULL.
char *settings_set(struct settings *settings, const char *key, const char *value);

// Takes the options not yet set from PROFCTL_<KEY>, then loads the lists.
char *settings_finish(struct settings *settings);

// After settings_finish. A unit for profctl's runtime on a bare-metal target is firmware.
char *settings_set_target(struct settings *settings, const char *triple);

struct list_decision settings_decide_quietly(const struct settings *settings,
                                             enum list_section section,
                                             const struct list_function *function);

// The list's decision. With `explain`, also prints it and its reason to stderr.
enum list_action settings_decide(const struct settings *settings, enum list_section section,
                                 const struct list_function *function);

// Whether the list selects these lines, which lie outside any function: those of a macro or an
// initializer. Their state is right only if every function that has code there is measured, so a
// rule for the file is enough only if no other unit can read it. The names in `lines` are not used.
bool settings_select_lines(const struct settings *settings, struct list_function lines,
                           bool is_main_file);

// With `explain`, prints a decision that the plugin took for a reason of its own.
void settings_explain(const struct settings *settings, const struct list_function *function,
                      bool instrumented, const char *reason);

// With `explain`, prints what filter mode does with a function. `ignored` may be NULL.
void settings_explain_filter(const struct settings *settings, const struct list_function *function,
                             struct list_decision decision, const struct ignored *ignored);

#endif

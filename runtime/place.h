// Where this module was loaded from, where its results go, and how it says that they did not.
#ifndef PROFCTL_RUNTIME_PLACE_H
#define PROFCTL_RUNTIME_PLACE_H

#include "runtime/path.h"

#include <stdbool.h>

struct place {
    const char *name; // as the loader has it
    const void *build_id;
    size_t build_id_size;
    bool is_program;  // and not a library, which may be unloaded
    bool api_is_used; // by any loaded module
    bool under_run;
    unsigned results_dir_size; // the part of `folder` that is the results directory
    struct path folder;        // of the slots, with a final slash
};
extern struct place place INTERNAL(place);

// Fills in all but the folder. Takes the loader's lock, so a fork child must not call it.
void place_find_module(void) INTERNAL(place_find_module);
// `built_with` may be NULL. False if there is no directory that the program may trust.
bool place_find_folder(const char *built_with) INTERNAL(place_find_folder);
void place_module_path(struct path *path) INTERNAL(place_module_path);

// One line on stderr, for the first failure only. Each loss is also passed to `profctl run`.
void report_failure(const struct path *path, int error, bool is_loss) INTERNAL(report_failure);

#endif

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
    bool under_run;   // the command `profctl run` started this process
    // The results directory, then the slots' folder in it with a final slash, then a file's name.
    // The sizes tell where the first two end.
    size_t results_dir_size, folder_size;
    struct path file;
};
extern struct place place INTERNAL(place);

// Fills in all but the folder. Takes the loader's lock, so a fork child must not call it.
void place_find_module(void) INTERNAL(place_find_module);
// `built_with` may be NULL. False if there is no directory that the program may trust.
bool place_find_folder(const char *built_with) INTERNAL(place_find_folder);
// Starts a path that was not in use.
void place_module_path(struct path *path) INTERNAL(place_module_path);

// Returns the slots' folder, for the caller to add a file's name. It lasts until the next call.
static inline struct path *place_name_file(void) {
    path_cut(&place.file, place.folder_size);
    return &place.file;
}

static inline void place_release(void) {
    place.results_dir_size = place.folder_size = 0;
    path_release(&place.file);
}

// One line on stderr, for the first failure only. Each loss is also passed to `profctl run`.
void report_failure(const char *path, int error, bool is_loss) INTERNAL(report_failure);

#endif

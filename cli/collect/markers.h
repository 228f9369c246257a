// Modules that were linked with no counters. They have no runtime, so their empty markers are
// written for them.
#ifndef PROFCTL_CLI_COLLECT_MARKERS_H
#define PROFCTL_CLI_COLLECT_MARKERS_H

#include "cli/results/build_index.h"

struct empty_module {
    char *path;
    char *build_id; // may be NULL
    char *stem;     // of its marker's name, before MARKER_INFIX
    bool is_gcov;
    uint32_t version; // of the profile format
};

struct empty_modules {
    ARRAY_FIELDS(struct empty_module);
};

// From the step log. The programs themselves are not opened.
void empty_modules_of_build(const struct build_index *build_index,
                            const struct profile_index *profile_index,
                            struct empty_modules *modules);
// With flags by hand: the programs that a command names by their paths.
void empty_modules_of_command(const struct strings *words, struct empty_modules *modules);
void empty_modules_free(struct empty_modules *modules);

// The names of its marker's files: one for clang, two for GCC.
void marker_names(const struct empty_module *module, struct strings *names);
// The name says which of the module's files it is.
bool marker_write(const struct empty_module *module, const char *path, struct error *error);

#endif

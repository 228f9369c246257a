// The build systems of a directory, each with a command that builds the project and runs its tests.
#ifndef PROFCTL_CLI_SETUP_BUILD_SYSTEM_H
#define PROFCTL_CLI_SETUP_BUILD_SYSTEM_H

#include "cli/setup/project.h"

// Where CMake and Meson are told to build. A folder of its own keeps the user's options out of the
// gate's build, and the reverse.
#define SETUP_BUILD_FOLDER "build-profctl"

struct build_system {
    const char *name;
    const char *program;   // that the command needs
    const char *left_over; // a folder that the command makes and git would list, or NULL
    struct strings steps;  // for sh, to be joined by &&; they can be run again in a built tree
    bool has_tests;        // as far as the build files show
};

struct build_systems {
    ARRAY_FIELDS(struct build_system);
};

// The best is first: the first of CMake, Meson, Autotools, configure and Make that has tests.
void build_systems_find(const struct project *project, const char *directory,
                        struct build_systems *systems);
void build_systems_free(struct build_systems *systems);

#endif

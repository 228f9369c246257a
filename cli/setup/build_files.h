// What a project's build files say about its tests. They are searched as text and never run, so
// the answers are guesses, which the user can correct in the configuration.
#ifndef PROFCTL_CLI_SETUP_BUILD_FILES_H
#define PROFCTL_CLI_SETUP_BUILD_FILES_H

#include "cli/setup/project.h"

// Whether a file of that name, anywhere in the project, has a line that starts with a call of one
// of the `functions`, such as "add_test|enable_testing".
bool build_files_call(const struct project *project, const char *name, const char *functions);

// The argument that turns the tests on, such as "-DFOO_BUILD_TESTS=ON", or NULL.
char *cmake_test_switch(const char *directory);
char *meson_test_switch(const char *directory);

// "test" or the like, if the makefile or one that it includes has such a rule; or else NULL.
const char *makefile_test_target(const char *directory, const char *makefile);

#endif

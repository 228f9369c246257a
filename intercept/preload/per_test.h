// --per-test in the interposer: tells which test a runner is starting, and gives that program an
// environment in which it counts under the test's name (intercept/test_log.h). Its children inherit
// that, so they need no interposer. A runner inside a test names nothing.
#ifndef PROFCTL_INTERCEPT_PRELOAD_PER_TEST_H
#define PROFCTL_INTERCEPT_PRELOAD_PER_TEST_H

#include <stdbool.h>
#include <stddef.h>

// Of the session. NULL without --per-test and inside a test; the rest must not be called then.
extern const char *per_test_folder;

void per_test_start(const char *folder, char *const *argv);
// The test that this process is starting as this program, or NULL if it is none or cannot be told.
const char *per_test_name(char *const *argv, char *const *environment);
// How many bytes of `room` per_test_enter needs.
size_t per_test_room(char *const *environment);
// Logs the test, and fills `entries`, which is as long as `environment`, with the test's own. False
// if the program has to stay unlabelled.
bool per_test_enter(const char *name, char *const *environment, char **entries, char *room);
// per_test_enter does this, except in CTest. Nothing need wait for it, since a program makes a
// folder that it misses.
void per_test_make_folder(const char *name);

// One file for each runner. Each function of these returns NULL in any other program.
void ctest_start(char *const *argv);
const char *ctest_test(void);
void meson_start(char *const *argv);
const char *meson_test(void);
void prove_start(char *const *argv);
const char *prove_test(char *const *environment);
const char *automake_test(char *const *argv);
// If the arguments give a shell Automake's serial harness, the size of a script that does the same
// and names its tests. Else 0.
size_t automake_script_size(char *const *argv);
void automake_write_script(const char *original, char *script);

// The value of the entry that starts with `prefix`, which is "NAME=", or NULL.
const char *value_in(char *const *environment, const char *prefix);

#endif

// How the counts of a test get its name under --per-test.
//
// When a runner starts the test "parser", the interposer appends that name to the session's log,
// and points the test's runtime at a folder that is named by the hash of the name:
//
//     live/SESSION/tests                      "profctl-tests 1\0parser\0lexer\0"
//     live/SESSION/test-8c0f3a6e5d1b2c47/     the slots of "parser" and of all that it starts
//
// A name that is cut or lost fits no folder, so it can leave counts unlabelled but never mislabel.
#ifndef PROFCTL_INTERCEPT_TEST_LOG_H
#define PROFCTL_INTERCEPT_TEST_LOG_H

// The path of the session's folder. It is set in every process that is no part of a test yet.
#define PER_TEST_VARIABLE "PROFCTL_PER_TEST"
// A runner that sets it for a program names that program's test.
#define TEST_NAME_VARIABLE "PROFCTL_TEST"

// Texts that each end with a NUL: the header, and then a name for each start of a test.
#define TEST_LOG_FILE "tests"
#define TEST_LOG_HEADER "profctl-tests 1"

// The files in the session's folder that are of no use once the command has ended.
#define TEST_SCRATCH_PREFIX "scratch-"

#define TEST_FOLDER_PREFIX "test-"
enum { TEST_FOLDER_SIZE = sizeof TEST_FOLDER_PREFIX + 16 }; // with the NUL

void test_folder_name(const char *test, char folder[TEST_FOLDER_SIZE]);

#endif

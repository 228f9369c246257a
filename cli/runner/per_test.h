// The command's part of --per-test. The interposer does the naming: see intercept/test_log.h.
#ifndef PROFCTL_CLI_RUNNER_PER_TEST_H
#define PROFCTL_CLI_RUNNER_PER_TEST_H

#include "cli/store/session.h"

#include <sys/types.h>

// Starts with only `is_on` set. Without that, the functions do nothing.
struct per_test {
    bool is_on;
    off_t log_size; // before the command; 0 if there is no log
};

// Appends to `environment` what makes the interposer name tests in this session, which exists.
bool per_test_begin(struct per_test *per_test, const struct session *session,
                    struct strings *environment, struct error *error);
// After the command. Says so if it named no test.
void per_test_end(const struct per_test *per_test, const struct session *session);

#endif

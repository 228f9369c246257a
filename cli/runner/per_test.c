#include "cli/runner/per_test.h"

#include "cli/base/file.h"
#include "intercept/test_log.h"

#include <sys/stat.h>
#include <unistd.h>

static off_t log_size(const struct session *session) {
    char *path = session_test_log(session);
    struct stat status;
    off_t size = stat(path, &status) == 0 ? status.st_size : 0;
    free(path);
    return size;
}

bool per_test_begin(struct per_test *per_test, const struct session *session,
                    struct strings *environment, struct error *error) {
    if (!per_test->is_on)
        return true;
    if (!session_start_test_log(session, error))
        return false;
    per_test->log_size = log_size(session);
    strings_adopt(environment, concat(PER_TEST_VARIABLE "=", session->folder, NULL));
    return true;
}

static void remove_scratch_files(const char *folder) {
    struct strings names = {0};
    directory_list(folder, &names, NULL);
    ARRAY_EACH (name, &names) {
        char *path = path_join(folder, *name);
        if (starts_with(*name, TEST_SCRATCH_PREFIX) && !strstr(*name, ".tmp"))
            unlink(path);
        free(path);
    }
    strings_free(&names);
}

void per_test_end(const struct per_test *per_test, const struct session *session) {
    if (!per_test->log_size)
        return;
    remove_scratch_files(session->folder);
    if (log_size(session) == per_test->log_size)
        notify(
            "--per-test found no test runner: no CTest, Meson, Automake or prove started a test\n"
            "what ran is counted, but has no test's name; see 'profctl help tests'");
}

#include "cli/store/failures.h"

#include "cli/base/file.h"
#include "cli/store/paths.h"

void failures_note(const char *dir, const struct step *step, bool failed) {
    char *log = store_path(dir, STORE_FAILURES);
    if (failed)
        step_save(log, step, NULL);
    else
        step_remove(log, step->output);
    free(log);
}

void failures_load(const char *dir, struct steps *failures) {
    char *log = store_path(dir, STORE_FAILURES);
    steps_load(log, failures, NULL);
    free(log);
}

void failures_clear(const char *dir) {
    char *log = store_path(dir, STORE_FAILURES);
    tree_remove(log, NULL);
    free(log);
}

// What `check` shows: a row for each module, with how its runs ended, and the problems found.
#ifndef PROFCTL_CLI_INSPECT_AUDIT_H
#define PROFCTL_CLI_INSPECT_AUDIT_H

#include "cli/results/profile_index.h"

struct audit_row {
    char *path;       // of the module; of the profile if it names none
    char *build_id;   // may be NULL
    const char *kind; // "slot", "profraw", "gcda", "marker", "damaged" or "loss"
    struct runs runs;
    size_t files;
    bool approximate;
};

// Starts as all zeros.
struct results_audit {
    ARRAY(struct audit_row) rows;
    struct runs total;
    struct strings problems, notes;
};

// Adds a results directory, a directory of stock profiles, or one profile. Writes nothing.
bool audit_add(struct results_audit *audit, const char *path, struct error *error);
void results_audit_free(struct results_audit *audit);

#endif

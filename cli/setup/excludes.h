// The sources of a project that its gate should not judge, told by the names of their folders.
#ifndef PROFCTL_CLI_SETUP_EXCLUDES_H
#define PROFCTL_CLI_SETUP_EXCLUDES_H

#include "cli/setup/project.h"

enum exclude_kind { EXCLUDE_VENDORED, EXCLUDE_TESTS, EXCLUDE_SAMPLES, EXCLUDE_KIND_COUNT };

struct excludes {
    struct strings patterns[EXCLUDE_KIND_COUNT]; // for --exclude; sorted
    size_t sources_left;                         // that no pattern matches
};

// Only folders below `directory` count, so a project may itself lie in one called "tests".
void excludes_find(const struct project *project, const char *directory, struct excludes *excludes);
void excludes_free(struct excludes *excludes);

#endif

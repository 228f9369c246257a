// The second half of a profile index: reads the files that were found, and groups them by module.
#ifndef PROFCTL_CLI_RESULTS_PROFILE_INDEX_READER_H
#define PROFCTL_CLI_RESULTS_PROFILE_INDEX_READER_H

#include "cli/results/profile_index.h"

struct found_file {
    char *path;
    const struct session *session;
};

struct found_files {
    ARRAY_FIELDS(struct found_file);
};

// Frees the files.
void profile_index_read(struct found_files *files, struct profile_index *profile_index);

#endif

// The second half of a survey: reads the files that were found, and groups them by module.
#ifndef PROFCTL_CLI_RESULTS_PROFILE_INDEX_READER_H
#define PROFCTL_CLI_RESULTS_PROFILE_INDEX_READER_H

#include "cli/results/profile_index.h"

struct survey_file {
    char *path;
    const struct session *session;
};

struct survey_files {
    ARRAY_FIELDS(struct survey_file);
};

// Frees the files.
void survey_read(struct survey_files *files, struct survey *survey);

#endif

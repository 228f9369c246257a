// Which shards a results directory has, and which it lacks.
#ifndef PROFCTL_CLI_RESULTS_SHARDS_H
#define PROFCTL_CLI_RESULTS_SHARDS_H

#include "cli/results/survey.h"

// "I/N", where I counts from 1.
bool shard_parse(const char *text, struct session *session, struct error *error);

// The gaps among the shards that were run with --shard, and those that did not finish.
void find_missing_shards(const struct survey *survey, struct strings *problems);

// The messages about the shards that the last `collect` could not take.
bool refused_shards_read(const char *dir, struct strings *messages, struct error *error);
bool refused_shards_write(const char *dir, const struct strings *messages, struct error *error);

#endif

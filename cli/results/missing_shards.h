// Which shards a results directory has, and which it lacks.
#ifndef PROFCTL_CLI_RESULTS_MISSING_SHARDS_H
#define PROFCTL_CLI_RESULTS_MISSING_SHARDS_H

#include "cli/results/profile_index.h"

// "I/N", where I counts from 1.
bool shard_parse(const char *text, struct session *session, struct error *error);

// The gaps among the shards that were run with --shard, and those that did not finish.
void find_missing_shards(const struct profile_index *profile_index, struct strings *problems);

#endif

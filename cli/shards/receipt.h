// A receipt: what a results directory held when a `run --shard` reached its end. A shard with none
// was stopped early, and one that no longer fits its receipt suffered on its way here.
#ifndef PROFCTL_CLI_SHARDS_RECEIPT_H
#define PROFCTL_CLI_SHARDS_RECEIPT_H

#include "cli/results/profile_index.h"

// `session` is one of `dir`.
bool receipt_write(const char *dir, const struct session *session, struct error *error);
void receipt_remove(const struct session *session);

// Fails with the first difference between the profile index of `dir` and its receipts. Later runs
// may have added to what those list.
bool receipts_verify(const char *dir, const struct profile_index *profile_index,
                     struct error *error);

#endif

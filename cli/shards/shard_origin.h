// Tells whether a shard ran the build that a results directory is about.
#ifndef PROFCTL_CLI_SHARDS_SHARD_ORIGIN_H
#define PROFCTL_CLI_SHARDS_SHARD_ORIGIN_H

#include "cli/results/build_index.h"

// A directory, with the records of the units that ran in it.
struct shard {
    struct build_index build_index;
    struct profile_index profile_index;
};

// The shard is to be freed even after a failure.
bool shard_load(const char *path, struct shard *shard, struct error *error);
void shard_free(struct shard *shard);

struct origin {
    struct shard home;
    struct map slots;   // by id: the newest copy at home, as a struct profile
    struct map sources; // by path: the hash that the units which ran were compiled from
};

bool origin_load(const char *dir, struct origin *origin, struct error *error);
void origin_free(struct origin *origin);

// NULL if the shard fits, and then later ones have to fit it too. Otherwise what differs, for the
// caller to free.
char *origin_admit(struct origin *origin, struct shard *shard);

#endif

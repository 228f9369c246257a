// The shards that the last `collect` could not take, as messages.
#ifndef PROFCTL_CLI_STORE_REFUSED_SHARDS_H
#define PROFCTL_CLI_STORE_REFUSED_SHARDS_H

#include "cli/base/error.h"
#include "cli/base/text.h"

bool refused_shards_read(const char *dir, struct strings *messages, struct error *error);
bool refused_shards_write(const char *dir, const struct strings *messages, struct error *error);

#endif

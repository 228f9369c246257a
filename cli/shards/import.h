// Copies other machines' results into imported/. A copy is named after the id of its slot or the
// hash of its bytes, so one that arrives twice replaces itself.
#ifndef PROFCTL_CLI_SHARDS_IMPORT_H
#define PROFCTL_CLI_SHARDS_IMPORT_H

#include "cli/base/error.h"
#include "cli/base/text.h"

// The caller holds the directory's lock. A shard that cannot be taken is no failure here: it is
// put on record, for every later profile index to find, until the next import.
bool import_shards(const char *dir, const struct strings *given, struct error *error);

#endif

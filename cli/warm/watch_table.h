// The table that tells the interposer which sources are selected (intercept/watch.h).
#ifndef PROFCTL_CLI_WARM_WATCH_TABLE_H
#define PROFCTL_CLI_WARM_WATCH_TABLE_H

#include "cli/base/map.h"
#include "cli/selection/selection.h"

// `mode_key` stands for what the mode adds to the selection. `renewed` holds, as keys, the files
// whose outputs can no longer be trusted; "" stands for the modules.
bool watch_table_write(const struct selection *selection, const char *dir, uint64_t mode_key,
                       const struct map *renewed, struct error *error);

#endif

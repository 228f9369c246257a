// Makes build tools rebuild exactly what a selection concerns, and lets a later plain build undo
// it. No source is touched, and nothing has to be cleaned up. There are two rules.
//
// An instrumented output gets a time in 1970, its backdate, before it gets its name. To a plain
// build it is out of date. Under the interposer it has its true time for as long as its backdate's
// file in warm/ exists, which is until its part of the selection changes.
//
// Under the interposer, a selected source looks no older than the first build in which its part of
// the selection applied. When code can be selected in any file, older objects look ancient instead.
#ifndef PROFCTL_CLI_WARM_WARM_H
#define PROFCTL_CLI_WARM_WARM_H

#include "cli/base/map.h"
#include "cli/selection/selection.h"
#include "cli/store/step.h"

// Drops outdated steps with their backdates, and writes the interposer's table.
bool warm_prepare(const struct selection *selection, const char *dir, struct error *error);
// Makes these selected files look new again, and leaves the steps as they are.
bool warm_renew(const struct selection *selection, const char *dir, const struct map *files,
                struct error *error);
// For a new selection that is used by hand: drops outdated steps, and ends the interception.
bool warm_abandon(const struct selection *selection, const char *dir, struct error *error);
bool warm_is_prepared(const char *dir);

#endif

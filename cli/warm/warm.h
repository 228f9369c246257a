// A warm tree is one that is built already. Its build tool must compile the selected code again,
// though nothing changed, and run nothing else; and the next plain build must undo that, even if
// profctl was killed. Say that f.c is selected:
//
//     app: m.o f.o        f.o: f.c        f.1: f.c   (a manual page)
//
// If f.c looked new, make would write f.1 again. So no input ever gets a false time; outputs do.
//
// Going in, each time make or Ninja looks at a target, the interposer asks profctl (server.h).
// profctl works out which selected files went into it (lineage.h). If there are some, and no log
// says that it was made with this selection (cli/store/step.h, targets.h), the tool is told that it
// is ancient (view.h). That is so for f.o and app, and not for m.o or f.1. Nothing on disk changes.
//
// Going out, a file that holds instrumented code gets a time in 1980 on disk, its backdate
// (intercept/backdate.h). A compiler's output has it before it has its name; a copy gets it when
// strip or cp ends, and any other target when the build tool looks at it. A plain make finds f.o
// and app out of date, with no help from the results directory. Under profctl, the interposer shows
// every program the true time instead, so `cp -u app stage/` does what it does alone.
//
// Two kinds of rule do not go by the time of their target: see members.h and fixed_rules.h.
#ifndef PROFCTL_CLI_WARM_WARM_H
#define PROFCTL_CLI_WARM_WARM_H

#include "cli/selection/selection.h"

// Drops from the logs what this selection or a plain build has outdated.
bool warm_prepare(const struct selection *selection, const char *dir, struct error *error);
// The same for a new selection that is used by hand, which also ends the interception.
bool warm_abandon(const struct selection *selection, const char *dir, struct error *error);
bool warm_is_prepared(const char *dir);

#endif

// The selection of `flags` and `cc`, which no `build` need have saved.
#ifndef PROFCTL_CLI_COMMANDS_BY_HAND_H
#define PROFCTL_CLI_COMMANDS_BY_HAND_H

#include "cli/selection/selection.h"

// Saves it for `report`, unless the same one is saved already.
bool by_hand_save(const struct selection *selection, const char *dir, struct error *error);

// The selection that the arguments give; without one, the saved one; and else everything. The
// options for the mode, hook and runtime apply to each. `is_new` tells whether it may need saving.
bool by_hand_selection(const struct arguments *arguments, const char *dir,
                       struct selection *selection, bool *is_new, struct error *error);

#endif

// A selection as selection.json in the results directory.
#ifndef PROFCTL_CLI_STORE_SAVED_SELECTION_H
#define PROFCTL_CLI_STORE_SAVED_SELECTION_H

#include "cli/selection/selection.h"

bool selection_save(const struct selection *selection, const char *dir, struct error *error);
bool selection_is_saved(const char *dir);
bool selection_load(const char *dir, struct selection *selection, struct error *error);
// For one compiler call. A selection by lines then has only its index, however large it is.
bool selection_load_briefly(const char *dir, struct selection *selection, struct error *error);

// Stores a list in lists/, named by its content. Returns its path, or NULL.
char *list_store(const char *dir, const char *text, struct error *error);
char *ignorelist_store(const char *dir, const char *text, struct error *error);

#endif

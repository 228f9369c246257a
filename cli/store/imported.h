// Where other machines' results go in imported/. The caller frees each path.
#ifndef PROFCTL_CLI_STORE_IMPORTED_H
#define PROFCTL_CLI_STORE_IMPORTED_H

#include "cli/store/session.h"

// For the copy of a shard's session; with NULL, for what ran outside any.
char *imported_folder(const char *dir, const struct session *session);
char *imported_slot_path(const char *dir, const struct session *session, uint64_t id, bool is_gcov);
// For a file of no session. `hash` is that of its contents.
char *imported_file_path(const char *dir, uint64_t hash, const char *name);
char *imported_ledger_path(const char *dir, struct span contents);
bool is_imported_ledger(const char *path);

#endif

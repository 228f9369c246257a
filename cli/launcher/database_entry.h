// clang's -MJ FILE writes the call into an entry of a compilation database, which editors and
// analysers then replay. It must be the user's call, with none of profctl's options or drafts.
#ifndef PROFCTL_CLI_LAUNCHER_DATABASE_ENTRY_H
#define PROFCTL_CLI_LAUNCHER_DATABASE_ENTRY_H

#include "cli/toolchain/call.h"

// Appends what the call has written. These do nothing for a call without -MJ.
void database_entry_read(const struct call *call, struct buffer *entry);
// Runs the user's own command for its entry, before profctl runs another in its place.
void database_entry_make(const struct call *call, struct buffer *entry);
// Puts the entry back unless it is empty, and frees it.
void database_entry_restore(const struct call *call, struct buffer *entry);

#endif

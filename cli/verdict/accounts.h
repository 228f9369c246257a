// Accounts for the files that have no counts to be judged by: those of a change that are no
// sources, those that cannot be read as text, and those that no compiler read.
#ifndef PROFCTL_CLI_VERDICT_ACCOUNTS_H
#define PROFCTL_CLI_VERDICT_ACCOUNTS_H

#include "cli/verdict/evidence.h"
#include "cli/verdict/verdict.h"

// A changed file that a compiler read is a source, whatever its name.
void adopt_compiled_files(struct evidence *evidence);

// Lists the file as left out, with a problem unless that is as it should be.
void leave_out_file(struct verdict *verdict, const char *path, enum omission omission);
// Whether a pattern leaves the file out. If so, adds its waiver.
bool exclude_file(struct verdict *verdict, const char *path, const struct strings *excluded,
                  const struct selection *selection);
void leave_out_other_files(const struct selection *selection, const struct strings *excluded,
                           struct verdict *verdict);

// Marks the code of a fragment or grammar that no compiler read, though it is in no function.
void mark_unread_code(const struct file_evidence *evidence, struct verdict_file *file);
// Adds an error for each file with code that was never compiled, and names the cause.
void explain_unread_files(const struct evidence *evidence, int command_status,
                          struct verdict *verdict);

#endif

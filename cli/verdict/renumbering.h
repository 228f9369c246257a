// The lines on which GCC's counts cannot be trusted, because it obeys #line: those that it knows
// under another number or file, and those whose number such a line has taken.
#ifndef PROFCTL_CLI_VERDICT_RENUMBERING_H
#define PROFCTL_CLI_VERDICT_RENUMBERING_H

#include "cli/source/source.h"
#include "cli/verdict/file_text.h"

// Returns a flag for each line, numbered from 1, which the caller frees.
bool *find_renumbered_lines(const char *path, const struct source *source,
                            const struct file_text *text);

#endif

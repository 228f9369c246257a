// The lines that the compiler left out of functions that it did emit. GCC gives no count to
// declarations or to parts of a statement either, so it takes more than the lack of one.
#ifndef PROFCTL_CLI_VERDICT_LEFT_OUT_H
#define PROFCTL_CLI_VERDICT_LEFT_OUT_H

#include "cli/source/source.h"
#include "cli/verdict/evidence.h"
#include "cli/verdict/file_text.h"

// Returns a flag for each line, numbered from 1, which the caller frees.
bool *find_left_out_lines(const struct file_evidence *evidence, const struct source *source,
                          const struct file_text *text);

#endif

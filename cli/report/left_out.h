// The lines that the compiler left out of functions that it did emit. GCC gives no count to
// declarations or to parts of a statement either, so it takes more than the lack of one.
#ifndef PROFCTL_CLI_REPORT_LEFT_OUT_H
#define PROFCTL_CLI_REPORT_LEFT_OUT_H

#include "cli/report/evidence.h"
#include "cli/report/file_text.h"
#include "cli/source/source.h"

// Returns a flag for each line, numbered from 1, which the caller frees.
bool *find_left_out_lines(const struct file_evidence *evidence, const struct source *source,
                          const struct file_text *text);

#endif

// The functions of a file's verdict.
#ifndef PROFCTL_CLI_VERDICT_FUNCTIONS_H
#define PROFCTL_CLI_VERDICT_FUNCTIONS_H

#include "cli/verdict/line_classifier.h"

// Adds the functions that hold one of the file's measured lines, and points each line at the
// innermost of them.
void functions_add(struct verdict_file *file, const struct line_classifier *classifier);

#endif

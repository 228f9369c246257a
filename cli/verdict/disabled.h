// Tells the lines that a conditional kept from every compiler from those that were compiled and
// never used, such as a template that nothing instantiates.
#ifndef PROFCTL_CLI_VERDICT_DISABLED_H
#define PROFCTL_CLI_VERDICT_DISABLED_H

#include "cli/verdict/line_classifier.h"

// Sets `disabled_by` in the lines that were not compiled.
void mark_disabled_lines(const struct line_classifier *classifier, struct verdict_file *file);

#endif

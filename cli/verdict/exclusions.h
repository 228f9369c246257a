// Lists what a file's comments exclude, and tells which of them the change added.
#ifndef PROFCTL_CLI_VERDICT_EXCLUSIONS_H
#define PROFCTL_CLI_VERDICT_EXCLUSIONS_H

#include "cli/verdict/line_classifier.h"

// The file has all its lines.
void exclusions_add(const struct line_classifier *classifier, const struct selection *selection,
                    const struct verdict_file *file, struct verdict *verdict);

#endif

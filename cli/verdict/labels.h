// Which labelled runs reached each line.
#ifndef PROFCTL_CLI_VERDICT_LABELS_H
#define PROFCTL_CLI_VERDICT_LABELS_H

#include "cli/verdict/evidence.h"
#include "cli/verdict/verdict.h"

bool labels_add(const struct evidence *evidence, struct verdict *verdict, struct error *error);

#endif

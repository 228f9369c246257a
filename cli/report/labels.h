// Which labelled runs reached each line.
#ifndef PROFCTL_CLI_REPORT_LABELS_H
#define PROFCTL_CLI_REPORT_LABELS_H

#include "cli/report/evidence.h"
#include "cli/report/verdict.h"

bool labels_add(const struct evidence *evidence, struct verdict *verdict, struct error *error);

#endif

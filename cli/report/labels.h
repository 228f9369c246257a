// Which labelled runs reached each line.
#ifndef PROFCTL_CLI_REPORT_LABELS_H
#define PROFCTL_CLI_REPORT_LABELS_H

#include "cli/report/verdict.h"
#include "cli/results/results.h"

bool labels_add(const struct results *results, struct verdict *verdict, struct error *error);

#endif

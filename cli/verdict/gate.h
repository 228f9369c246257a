// Judges a verdict by thresholds, in exact arithmetic.
#ifndef PROFCTL_CLI_VERDICT_GATE_H
#define PROFCTL_CLI_VERDICT_GATE_H

#include "cli/config/threshold.h"
#include "cli/verdict/verdict.h"

// Adds the gate to a verdict that has its totals and problems, if the threshold was given. The
// threshold must outlive the verdict.
void gate_apply(struct verdict *verdict, const char *subject, struct ratio ratio,
                const struct threshold *threshold);
void gate_apply_missed(struct verdict *verdict, const struct threshold *threshold);

#endif

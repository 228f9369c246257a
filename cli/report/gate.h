// Thresholds: reading them, and judging a verdict by them in exact arithmetic.
#ifndef PROFCTL_CLI_REPORT_GATE_H
#define PROFCTL_CLI_REPORT_GATE_H

#include "cli/report/verdict.h"

struct threshold {
    bool given;
    uint32_t millionths; // of one percent
    char text[16];       // as a JSON number
};

// A percentage from 0 to 100, with up to six decimals and perhaps a percent sign.
bool threshold_parse(const char *option, const char *given, struct threshold *threshold,
                     struct error *error);

// Adds the gate to a verdict that has its totals and problems, if the threshold was given. The
// threshold must outlive the verdict.
void gate_apply(struct verdict *verdict, const char *subject, struct ratio ratio,
                const struct threshold *threshold);

#endif

// Takes out of a verdict's percentages the lines that the user asked to leave out, and lists them.
// A merge comes first, since a line is unbuilt only if every build left it out.
#ifndef PROFCTL_CLI_WAIVERS_WAIVERS_H
#define PROFCTL_CLI_WAIVERS_WAIVERS_H

#include "cli/base/command.h"
#include "cli/verdict/verdict.h"

#include <regex.h>

struct line_pattern {
    const char *text;
    regex_t *compiled;
};

// Starts as all zeros.
struct waiving {
    bool skips_unchanged, skips_unbuilt;
    ARRAY(struct line_pattern) patterns;
};

// From --skip-unchanged, --skip-unbuilt and --exclude-line. The arguments must outlive it.
bool waiving_read(const struct arguments *arguments, struct waiving *waiving, struct error *error);
void waiving_free(struct waiving *waiving);

// The verdict has no gates yet. Sums it again.
void waive(const struct waiving *waiving, struct verdict *verdict);

#endif

// The words and figures that the formats for people have in common.
#ifndef PROFCTL_CLI_FORMATS_WORDING_H
#define PROFCTL_CLI_FORMATS_WORDING_H

#include "cli/verdict/verdict.h"

struct percentage {
    char text[16];
};

// Such as "66.6%" or "100%". Rounded down, so that it never looks like a pass that it is not.
struct percentage percentage_of(struct ratio ratio);

struct finding {
    char text[64];
};

// Why the line needs attention, such as "did not run"; "" if it does not. Under a gate on branches,
// a line that ran needs it too if one of its branches was not taken. The lines of a stale
// file need none, since their numbers mean nothing.
struct finding finding_of(const struct verdict *verdict, const struct verdict_file *file,
                          const struct verdict_line *line);

// Such as "7 of 9 changed lines ran (77.7%): 1 did not run, 1 not compiled". The caller frees it.
char *verdict_summary(const struct verdict *verdict);

// Such as "gate of 90% of lines: not met". The caller frees it.
char *gate_summary(const struct verdict *verdict, const struct gate *gate);

#endif

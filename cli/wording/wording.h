// The words and figures that the formats for people have in common.
#ifndef PROFCTL_CLI_WORDING_WORDING_H
#define PROFCTL_CLI_WORDING_WORDING_H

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

// An idle gate fails nothing and proves nothing: it is not met but its stand-in is, or it is met
// by a run whose command failed.
enum gate_look { GATE_PASSES, GATE_IS_IDLE, GATE_FAILS };
enum gate_look gate_look(const struct verdict *verdict, const struct gate *gate);

// Each of these is NULL if it does not apply. The caller frees it. They hold none of the user's
// text.
// "the command failed with status 2, so ..."
char *failure_summary(const struct verdict *verdict);
// "compared base 0123456789ab with head 123456789abc"
char *commits_summary(const struct verdict *verdict);
// "this change only deletes code: 12 lines removed"
char *deletion_summary(const struct verdict *verdict);
// "--skip-unchanged would remove 3 misses: ..."
char *unchanged_summary(const struct verdict *verdict);

// Whether no code that the verdict leaves out lies between the line and the one before it, which
// must exist.
bool line_follows(const struct verdict *verdict, const struct verdict_line *line);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif

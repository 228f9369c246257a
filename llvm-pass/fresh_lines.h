// The lines that start afresh: all their work is in regions that begin on them, as with an operand
// of && on a line of its own, or `} else if (x) {`. llvm-cov credits such a line with the count of
// the region that runs into it from above, though none of it may have run.
#ifndef PROFCTL_LLVM_PASS_FRESH_LINES_H
#define PROFCTL_LLVM_PASS_FRESH_LINES_H

#include "llvm-pass/unit.h"

// Returns a flag for each line of the view, counted from its first. The caller frees it.
bool *find_fresh_lines(const struct unit *unit, const struct mapping *mapping,
                       const struct view *view);

// Whether the line is a `catch (...)` and no more.
bool starts_handler(struct source *source, uint32_t line);

#endif

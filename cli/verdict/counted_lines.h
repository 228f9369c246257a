// The state of a line from the counts of gcov or llvm-cov: in count mode, and for the records of
// version 1, which have no facts. Those tools decide which lines are code.
#ifndef PROFCTL_CLI_VERDICT_COUNTED_LINES_H
#define PROFCTL_CLI_VERDICT_COUNTED_LINES_H

#include "cli/verdict/line_classifier.h"

// Sets the line's state and count.
void judge_counted_line(const struct line_classifier *classifier, bool is_change,
                        struct verdict_line *line);

#endif

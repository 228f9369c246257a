// Whether text looks like code, for a file that no compiler has vouched for and whose name says too
// little: "step(&parser);" does, and "Call step() first." or "0x12, 0x34," does not.
#ifndef PROFCTL_CLI_SELECTION_CODE_LOOK_H
#define PROFCTL_CLI_SELECTION_CODE_LOOK_H

#include "cli/base/text.h"

enum line_look {
    LOOK_EMPTY,     // blanks and comments
    LOOK_OTHER,     // prose, data, another language
    LOOK_SYNTAX,    // it ends as a line of C does, or is a directive
    LOOK_STATEMENT, // and it calls, assigns or jumps
    LOOK_GRAMMAR,   // the %% between the sections of a grammar
};

// Starts with only `at` and `end` set.
struct line_looks {
    const char *at, *end;
    bool in_comment;
};

// Moves past one line.
enum line_look next_line_look(struct line_looks *looks);

// Whether the text is mostly C with some statement in it, or a grammar with actions.
bool looks_like_code(const struct buffer *text);

#endif

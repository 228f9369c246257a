// Whether text looks like code, for a file that no compiler has vouched for and whose name says too
// little: "step(&parser);" does, and "Call step() first." or "0x12, 0x34," does not.
#ifndef PROFCTL_CLI_SOURCE_CODE_LOOK_H
#define PROFCTL_CLI_SOURCE_CODE_LOOK_H

#include "cli/base/text.h"

enum line_look {
    LOOK_EMPTY,      // blanks and comments
    LOOK_OTHER,      // prose, data, another language
    LOOK_SYNTAX,     // it ends as a line of C does, or is a directive
    LOOK_ASSIGNMENT, // a statement such as many files of settings have too
    LOOK_STATEMENT,  // a call or a jump
    LOOK_GRAMMAR,    // the %% between the sections of a grammar
};

// Starts with only `at` and `end` set.
struct line_looks {
    const char *at, *end;
    bool in_comment;
};

// Moves past one line.
enum line_look next_line_look(struct line_looks *looks);

// Whether the text is a grammar with actions, or else mostly C with some statement in it.
bool looks_like_code(const struct buffer *text);
// The same, where assignments alone will not do.
bool is_surely_code(const struct buffer *text);
bool looks_like_grammar(const struct buffer *text);
// Such as a shell script or a PHP page. None of these looks like code.
bool is_script(const struct buffer *text);

#endif

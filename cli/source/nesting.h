// What lies inside a function's statements and need not run with them: the body of a lambda, and
// statements in the arguments of a macro.
#ifndef PROFCTL_CLI_SOURCE_NESTING_H
#define PROFCTL_CLI_SOURCE_NESTING_H

#include "cli/source/scan.h"

// Starts as all zeros at the opening brace of a function.
struct nesting {
    unsigned brackets; // of all three kinds, that are open
    uint32_t lambda;   // the innermost, numbered as in source_line
    // Of a lambda whose opening brace is yet to come.
    uint32_t heading_line;
    unsigned heading_brackets;
    // Of the outermost macro whose arguments are being read.
    unsigned macro_brackets; // `brackets` just inside its parentheses; 0 for none
    uint32_t guard_line;     // where a lambda or a control statement first began in them
};

// `braces` is the number that are open before the token.
void nesting_read(struct nesting *at, struct source *source, const struct token *token,
                  const struct token *previous, unsigned braces);

#endif

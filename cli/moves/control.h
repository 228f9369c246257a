// What decides whether a statement runs: the `if`, loop, `switch` or handler around it.
#ifndef PROFCTL_CLI_MOVES_CONTROL_H
#define PROFCTL_CLI_MOVES_CONTROL_H

#include "cli/source/pieces.h"

struct controller {
    uint32_t token; // the first of that statement; NO_PIECE if there is none in the function
    bool is_else;
};

// One for each piece. The caller frees the array.
struct controller *controllers_find(const struct pieces *pieces);

#endif

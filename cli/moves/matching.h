// Says which old scope and chunk became which new one.
#ifndef PROFCTL_CLI_MOVES_MATCHING_H
#define PROFCTL_CLI_MOVES_MATCHING_H

#include "cli/moves/chunks.h"

// Both have the same files, in the same order.
struct sides {
    struct side old, new;
};

// Both set `partner`, and need each chunk's `context`. Scopes come first.
void match_scopes(struct sides *sides);
void match_chunks(struct sides *sides);

#endif

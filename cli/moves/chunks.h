// One side of a change, old or new, as chunks. A chunk is a statement, the head of one such as
// `if (n > 0)`, a label or a brace. Each lies in a scope: a function, a macro, or the rest of a
// file.
#ifndef PROFCTL_CLI_MOVES_CHUNKS_H
#define PROFCTL_CLI_MOVES_CHUNKS_H

#include "cli/source/source.h"

#define UNMATCHED UINT32_MAX

struct chunk {
    uint64_t hash;        // of its tokens
    uint32_t first, last; // tokens of its scope's file
    uint32_t scope;
    uint32_t weight;     // how unlikely it is to be written twice by chance; 0 if it has no code
    uint32_t names;      // how many identifiers it has
    uint32_t controller; // the chunk that starts the statement that decides whether it runs, or
                         // UNMATCHED
    bool is_else;        // under that
    uint32_t context;    // the chunk of the other side that the diff takes it for, or UNMATCHED
    uint32_t partner;    // the one that it was matched with, or UNMATCHED
};

struct chunk_scope {
    uint32_t file;
    uint32_t first, last;         // chunks; macros may lie among them
    uint64_t name, heading, text; // hashes; all 0 for the rest of a file
    uint32_t partner;
};

// Starts as all zeros.
struct side {
    ARRAY(struct source) sources; // one for each file
    ARRAY(struct chunk) chunks;
    ARRAY(struct chunk_scope) scopes;
};

// Takes over the text. The file's first scope is the rest of it.
void side_add_file(struct side *side, const char *path, struct buffer *text);
void side_free(struct side *side);

static inline const struct token *tokens_of(const struct side *side, const struct chunk *chunk) {
    return side->sources.items[side->scopes.items[chunk->scope].file].tokens.items;
}

#endif

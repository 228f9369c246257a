// Finds the added lines of a change whose code was there before: lines that were only moved,
// indented, wrapped or commented.
//
//     - int f(int n) { if (n > 9) return 0; log(n); return 1; }
//     + int f(int n) {                 the same tokens
//     +     if (n >= 9)                edited
//     +         return 0;              the same, and next to its old neighbours
//     +     ...
//     + int g(void) { return 0; }      new: it only looks like a line of f
//
// Both texts are cut into chunks, which are about a statement each (chunks.h). An old chunk can
// stand for one new chunk alone, so a copy is new code. Matching starts from what cannot be chance
// (a function's name, the diff's context, a long or rare run of tokens) and grows from there.
#ifndef PROFCTL_CLI_MOVES_MOVES_H
#define PROFCTL_CLI_MOVES_MOVES_H

#include "cli/diff/baseline.h"
#include "cli/source/anchors.h"

struct old_place {
    uint32_t file; // its place among the changed files
    uint32_t line; // in the old text; 0 for a line with new code, or with none
    bool is_moved; // other lines of the old text lie between there and here
};

struct changed_file {
    const char *path;             // where today's text is; a deleted file has none
    const struct base_file *base; // NULL if the change removed nothing from it
    const struct line_range *added;
    size_t added_count;
    ARRAY(struct old_place) origins; // the result: one for each of today's lines, from 0
};

void moves_find(struct changed_file *files, size_t count);

#endif

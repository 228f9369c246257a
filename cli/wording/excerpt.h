// Which lines of a file the page and the Markdown show: selected lines, the text around them, and
// what the change removed, in the order of a diff.
#ifndef PROFCTL_CLI_WORDING_EXCERPT_H
#define PROFCTL_CLI_WORDING_EXCERPT_H

#include "cli/verdict/file_text.h"
#include "cli/verdict/verdict.h"

struct row {
    uint32_t number;                 // of a removal, the line that it stood before
    const struct verdict_line *line; // NULL outside the selection
    const struct removal *removal;   // if not NULL, the row stands for all of its lines
    bool is_missed;                  // it has a finding
    bool is_near_miss;               // or is one
    bool follows_gap;                // or is the first
};

struct excerpt {
    ARRAY_FIELDS(struct row);
    struct file_text text;
};

enum excerpt_scope {
    EXCERPT_MISSES,      // and nothing around them
    EXCERPT_NEAR_MISSES, // the misses, with two lines on each side
    EXCERPT_ALL,         // also every selected line, and for a change its hunks as git shows them
};

// A stale file has no rows.
void excerpt_make(struct excerpt *excerpt, const struct verdict *verdict,
                  const struct verdict_file *file, enum excerpt_scope scope);
void excerpt_free(struct excerpt *excerpt);

// The function of the row's line, or NULL.
const struct verdict_function *function_of_row(const struct verdict_file *file,
                                               const struct row *row);

#endif

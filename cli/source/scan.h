// What the scanners of the two languages share.
#ifndef PROFCTL_CLI_SOURCE_SCAN_H
#define PROFCTL_CLI_SOURCE_SCAN_H

#include "cli/source/source.h"
#include "cli/source/tokens.h"

struct marker {
    uint32_t line;
    const struct marker_kind *kind;
    bool from_lcov;
};

struct scan {
    struct source *source; // has all its lines from the start
    uint32_t group;        // the open one
    ARRAY(struct marker) markers;
};

void scan_c(struct scan *scan, struct lexer *lexer);
void scan_fortran(struct scan *scan, struct lexer *lexer, bool fixed_form);

// Makes the lines at least of this kind.
void scan_mark(struct scan *scan, uint32_t first, uint32_t last, enum source_kind kind);

enum conditional {
    NOT_CONDITIONAL,
    CONDITIONAL_IF,
    CONDITIONAL_IF_0,
    CONDITIONAL_ELSE,
    CONDITIONAL_END
};
// Reads from after the '#' to past the end of the directive.
enum conditional scan_directive(struct scan *scan, struct lexer *lexer);

// Marks the comment's lines, and notes the exclusion markers in it.
void scan_comment(struct scan *scan, const struct token *comment);
// Comes last, when the functions are known.
void apply_markers(struct scan *scan);

#endif

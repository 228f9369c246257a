// What the parts of source_scan share.
#ifndef PROFCTL_CLI_SOURCE_SCAN_H
#define PROFCTL_CLI_SOURCE_SCAN_H

#include "cli/source/source.h"

struct marker {
    uint32_t line;
    const struct marker_kind *kind;
    bool from_lcov;
    struct span reason;
};

struct scan {
    struct source *source; // has all its lines from the start
    const char *path;
    struct lexer lexer;
    uint32_t group;   // the open one
    int64_t brackets; // opened less closed, counting the first choice of each conditional
    ARRAY(int64_t) brackets_before, brackets_after; // each group; the second only for first choices
    int64_t line_shift;                             // what #line adds to a line's number
    bool is_abroad;                                 // #line has named another file
    uint32_t done_lines;
    ARRAY(struct marker) markers;
};

void scan_add_token(struct scan *scan, const struct token *token);
// Gives the lines up to this one what the directives so far say of them.
void scan_finish_lines(struct scan *scan, uint32_t last);
// Reads from after the '#' to past the end of the directive.
void scan_directive(struct scan *scan);
void scan_fortran(struct scan *scan, bool fixed_form);
// Notes the exclusion markers in it.
void scan_comment(struct scan *scan, const struct token *comment);
void apply_markers(struct scan *scan);

#endif

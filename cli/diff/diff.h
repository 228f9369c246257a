// Unified diffs, from git, diff -u, mails and quilt, one or many in a text. No file is looked at.
#ifndef PROFCTL_CLI_DIFF_DIFF_H
#define PROFCTL_CLI_DIFF_DIFF_H

#include "cli/base/error.h"
#include "cli/base/text.h"

enum { DIFF_SIZE_LIMIT = 256 << 20, DIFF_LINE_LIMIT = 5000000 };

// Stands for the text of a line, whatever editors and mail did to it on the way.
struct line_print {
    uint64_t trimmed;  // without blanks at its end
    uint64_t squeezed; // without any blanks
};

struct line_print line_print_of(const char *text, size_t size);

struct hunk_line {
    char sign; // ' ', '+' or '-'
    struct line_print print;
    struct span text; // in that of the diff
};

struct hunk {
    unsigned diff_line;
    uint32_t lines_before; // in the new file
    bool cut_short;        // blank context was made up for its missing end
    ARRAY(struct hunk_line) lines;
};

// The change to one file.
struct patch {
    unsigned diff_line;
    char *old_name, *new_name; // as written, with any prefix; NULL for /dev/null
    char *renamed_from;        // these two have no prefix
    char *renamed_to;
    bool from_git;
    bool is_link; // a symbolic link or a submodule
    bool is_submodule;
    bool is_opaque; // a copy, or called binary: the hunks do not show all that is new
    ARRAY(struct hunk) hunks;
};

struct diff {
    const char *name; // for messages
    ARRAY(struct patch) patches;
    struct strings only_named; // from the "Only in" lines of diff -r
};

// Alters the text. The diff must be freed even after a failure.
bool diff_parse(struct diff *diff, const char *name, struct buffer *text, struct error *error);
void diff_free(struct diff *diff);

#endif

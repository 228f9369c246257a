// What a change started from: the commits, and the lines that it took out. A file's old text is
// today's without the added lines, and with these put back.
#ifndef PROFCTL_CLI_DIFF_BASELINE_H
#define PROFCTL_CLI_DIFF_BASELINE_H

#include "cli/base/map.h"
#include "cli/base/text.h"

struct removal {
    uint32_t before_line; // where they stood, in today's numbers; may be just past the last line
    uint32_t count;
    char *text; // each line ends with a newline
};

struct base_file {
    char *old_path; // if it was renamed; else NULL
    bool is_deleted;
    ARRAY(struct removal) removals; // in the order of the file
};

// Starts as all zeros.
struct baseline {
    char *base, *head; // ids of commits, or NULL
    bool has_uncommitted_changes;
    struct map files; // of struct base_file, by today's canonical path
};

struct base_file *baseline_file(struct baseline *baseline, const char *path);
void baseline_free(struct baseline *baseline);

#endif

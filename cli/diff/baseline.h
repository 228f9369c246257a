// What a change started from: the commits, and the lines that it took out. A file's old text is
// today's without the added lines, and with these put back.
#ifndef PROFCTL_CLI_DIFF_BASELINE_H
#define PROFCTL_CLI_DIFF_BASELINE_H

#include "cli/base/map.h"
#include "cli/diff/diff.h"

struct removed_lines {
    uint32_t before_line; // where they stood, in today's numbers; may be just past the last line
    uint32_t count;
    struct buffer text; // each line ends with a newline
};

struct base_file {
    char *old_path; // if it was renamed; else NULL
    bool is_deleted;
    ARRAY(struct removed_lines) removals; // in the order of the file
};

// Starts as all zeros.
struct baseline {
    char *base, *head; // ids of commits, or NULL
    bool has_uncommitted_changes;
    struct map files; // of struct base_file, by today's canonical path
};

struct base_file *baseline_file(struct baseline *baseline, const char *path);
// Lines come in the order of the old file.
void base_file_add_line(struct base_file *file, uint32_t before_line, struct span text);
// The lines that the patch removes, by the numbers that it states.
void base_file_add_patch(struct base_file *file, const struct patch *patch);
void base_file_clear(struct base_file *file);
void baseline_free(struct baseline *baseline);

#endif

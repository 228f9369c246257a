// A file of the tree while its patches are undone, newest first. Each line remembers where it is in
// the tree, so what a patch added is found there however later patches moved it.
#ifndef PROFCTL_CLI_SELECTION_PATCHED_FILE_H
#define PROFCTL_CLI_SELECTION_PATCHED_FILE_H

#include "cli/diff/diff.h"
#include "cli/selection/change.h"

struct patched_file_line {
    struct line_print print;
    uint32_t number;  // in the tree, or 0 if a patch removed it
    struct span text; // of a removed one
};

struct patched_file {
    char *path; // in the tree, whatever it was called earlier
    ARRAY(struct patched_file_line) lines;
    bool is_all_new;
};

// How far a hunk may differ from the file, besides its position.
enum tolerance { FIT_EXACTLY, FIT_ANY_BLANKS, FIT_FUZZ_1, FIT_FUZZ_2, TOLERANCE_COUNT };

// NULL if there is no such regular file.
struct patched_file *patched_file_read(const char *path);
void patched_file_free(struct patched_file *patched);

// Undoes the patch and notes the lines that it added. If a hunk does not fit, returns it and
// changes nothing.
const struct hunk *patched_file_undo(struct patched_file *patched, const struct patch *patch,
                                     enum tolerance tolerance, struct change *change);
// Whether the file holds the text from before the hunk.
bool patched_file_precedes(const struct patched_file *patched, const struct hunk *hunk);
// Whether each line that the patch adds is at the place that it states, but for blanks.
bool patched_file_has_added_lines(const struct patched_file *patched, const struct patch *patch);
void patched_file_note_all(struct patched_file *patched, struct change *change);
// Once all patches are undone. `old_path` is where the file was before them.
void patched_file_note_removals(const struct patched_file *patched, const char *old_path,
                                struct change *change);

#endif

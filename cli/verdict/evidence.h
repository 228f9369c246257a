// All that a results directory knows about each source file in the selection.
#ifndef PROFCTL_CLI_VERDICT_EVIDENCE_H
#define PROFCTL_CLI_VERDICT_EVIDENCE_H

#include "cli/coverage/coverage.h"
#include "cli/reach/reach.h"
#include "cli/results/results.h"
#include "cli/selection/selection.h"

struct file_evidence {
    const char *path;
    char *moved_path; // owns `path` if the tree was moved; the key is then the old one
    const struct selected_file *selected; // NULL unless the change or a line: rule names its lines
    const struct covered_file *covered;   // NULL if nothing in it has a count
    const struct reached_file *reached;   // NULL if no fact led to a line of it
    // The selected functions that some unit has code for, and those that some unit has none for.
    ARRAY(struct line_range) emitted_functions, unused_functions;
    ARRAY(struct covered_line) sites; // as in struct covered_site, sorted
    ARRAY(uint64_t) hashes;           // the different contents that units were compiled from
    size_t reader_count;              // of the steps that read it
    struct map disabled;    // from the first line of a group to how many of them left it out
    bool was_preprocessed;  // so `disabled` has all that is known
    bool has_clang_mapping; // which ignores #line, and should count every line that it compiled
    bool is_hit;            // by the mode of the selection
    bool has_only_counts;   // some unit with code in it has no facts
    bool compiled;          // some compiler read it
    bool escaped;           // one of them did so without a working plugin
    enum unit_reach reach;  // the furthest that one of the emitted functions got
};

// Starts as all zeros.
struct evidence {
    bool has_selection; // there is none with plugins by hand; `selection` then stands for all
    struct selection selection;
    struct results results;
    struct coverage coverage;
    struct map reached; // as reach_evaluate has it
    char *old_root;     // if the tree was moved
    struct map files;   // path to struct file_evidence
};

// `root` is where to look for the sources first, or NULL. On failure, holds what could be read.
bool evidence_load(const char *dir, const char *root, struct evidence *evidence,
                   struct error *error);
void evidence_free(struct evidence *evidence);

// A reader for reach_evaluate, which finds the files where they are now.
struct reach_reader evidence_reader(const struct evidence *evidence);

// The entries of the functions that a macro on this line defines; NULL if there is none.
const struct covered_line *evidence_site(const struct file_evidence *file, uint32_t number);
// NULL if the line has no count.
const struct covered_line *evidence_line(const struct file_evidence *file, uint32_t number);
// Whether any of these lines was measured.
bool evidence_has_count(const struct file_evidence *file, uint32_t first, uint32_t last);

#endif

// All that a results directory knows about each source file in the selection.
#ifndef PROFCTL_CLI_VERDICT_EVIDENCE_H
#define PROFCTL_CLI_VERDICT_EVIDENCE_H

#include "cli/coverage/coverage.h"
#include "cli/results/results.h"
#include "cli/selection/selection.h"

struct file_evidence {
    const char *path;
    char *moved_path; // owns `path` if the tree was moved; the key is then the old one
    const struct selected_file *selected; // NULL unless the change or a line: rule names its lines
    const struct covered_file *covered;   // NULL if nothing in it was measured
    // The selected functions that some unit has code for, and those that some unit has none for.
    ARRAY(struct line_range) emitted_functions, unused_functions;
    ARRAY(struct covered_line) sites; // as in struct covered_site, in any order
    ARRAY(uint64_t) hashes;           // the different contents that units were compiled from
    bool has_clang_mapping; // which ignores #line, and should count every line that it compiled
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
    struct map files; // path to struct file_evidence
};

// On failure, holds what could be read.
bool evidence_load(const char *dir, struct evidence *evidence, struct error *error);
void evidence_free(struct evidence *evidence);

// NULL if the line was not measured.
const struct covered_line *evidence_line(const struct file_evidence *file, uint32_t number);
// Whether any of these lines was measured.
bool evidence_has_count(const struct file_evidence *file, uint32_t first, uint32_t last);

#endif

// From a results directory to a verdict with its totals and problems, and no gates yet.
#ifndef PROFCTL_CLI_VERDICT_JUDGE_H
#define PROFCTL_CLI_VERDICT_JUDGE_H

#include "cli/verdict/verdict.h"

struct judging {
    const char *dir;
    const char *root;               // where to look for the sources first, or NULL
    const struct strings *excluded; // patterns of paths
    bool with_labels;               // finding the labels of lines costs an evaluation for each
    bool gated;                     // a list that selected nothing is then an error
    bool skips_unchanged;
    // If not NULL, gets a sorted text for each thing that two builds of one change must share: its
    // name for people, a newline, and a digest.
    struct strings *inputs;
    // How `cover` saw the build and the run fail, or NULL. The directory tells the same, unless not
    // even that could be stored.
    const char *build_fault, *run_fault;
    int command_status; // of the command that `cover` ran; else 0
};

// Never fails: what cannot be read is a problem of the verdict.
void judge(const struct judging *judging, struct verdict *verdict);

#endif

// What a profile index means for the user, in words. A problem makes a command exit with
// STATUS_DATA; a note changes nothing.
#ifndef PROFCTL_CLI_RESULTS_FINDINGS_H
#define PROFCTL_CLI_RESULTS_FINDINGS_H

#include "cli/results/build_index.h"

// Data that is lost, damaged, misread or was turned away.
void find_problems(const struct profile_index *profile_index, struct build_index *build_index,
                   struct strings *problems);
// Counts that are there, but come with a caveat.
void find_notes(const struct profile_index *profile_index, struct strings *notes);

// Just the runs that died with their counts unwritten, in one session's folder or, with NULL, all.
void find_unsaved_runs(const struct profile_index *profile_index, const char *folder,
                       struct strings *problems);

char *describe_loss(const char *loss);
char *describe_no_results(const char *dir);

// Prints all but the last, which is left in `error` for main. True if there are none.
bool fail_with_problems(const struct strings *problems, struct error *error);

#endif

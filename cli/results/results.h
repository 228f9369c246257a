// A results directory, loaded for a report: the units of the current build, what ran in them, and
// how far that can be trusted. Loading changes nothing on disk, and is safe beside running
// programs.
#ifndef PROFCTL_CLI_RESULTS_RESULTS_H
#define PROFCTL_CLI_RESULTS_RESULTS_H

#include "cli/base/error.h"
#include "cli/base/text.h"
#include "cli/results/tally.h"
#include "cli/store/step.h"
#include "format/record.h"

// What became of a unit, as far as it is known.
enum unit_reach {
    UNIT_COMPILED, // no link that profctl saw took it in
    UNIT_LINKED,   // it is part of a program or library that no test loaded
    UNIT_IN_DOUBT, // it has no counts, but some were lost, damaged or stale
    UNIT_LOADED,   // its counters were in a process
};

// What ran under `profctl run --label`, or in one test under --per-test.
struct labelled_tally {
    char *label;
    struct tally tally;
};

// Starts as all zeros.
struct results {
    struct steps steps;
    struct steps failures;               // see cli/store/failures.h
    ARRAY(struct record) units;          // sorted by source, then id
    ARRAY(enum unit_reach) reach;        // of each unit
    struct tally tally;                  // of all runs
    ARRAY(struct labelled_tally) labels; // sorted by label
    // Each is a message for notify(). A problem means that data is missing, lost or stale: the
    // command exits with STATUS_DATA and passes no gate. A note (runs that were cut short, counts
    // that are approximate) changes no status.
    struct strings problems, notes;
    uint64_t clean_runs, cut_short_runs; // of modules with counters
    int command_status;                  // of a `run` of this selection that failed; else 0
    bool anything_ran;                   // a `run` was made, or a program left results
    ARRAY(void *) storage;               // that the units point into
};

// Fails only if the directory cannot be read at all; whatever else is wrong becomes a problem.
// Whether the sources still match the hashes in the units is for the caller to check.
bool results_load(const char *dir, struct results *results, struct error *error);
void results_free(struct results *results);

#endif

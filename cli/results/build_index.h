// What was built, as far as a results directory knows: the selection, the step log and unit
// records. With flags by hand there is no step log, and records come out of the binaries
// themselves.
#ifndef PROFCTL_CLI_RESULTS_BUILD_INDEX_H
#define PROFCTL_CLI_RESULTS_BUILD_INDEX_H

#include "cli/results/profile_index.h"
#include "cli/selection/selection.h"
#include "cli/store/records.h"
#include "cli/store/step.h"
#include "format/record.h"

struct built_unit {
    uint64_t id;
    char *bytes; // that `record` points into; NULL while there is no record
    size_t size;
    struct record record;
    char *trouble; // why its stored record could not be read, or NULL
    bool in_step;  // of the current build
    bool in_probe; // of a configure check
    bool linked;
    bool ours;   // found in a file that ran, or was built for this results directory
    bool stored; // in units/
};

// The units of a program or shared library.
struct built_module {
    ARRAY(uint64_t) units;
};

struct built {
    const char *dir;
    bool has_selection;
    bool by_hand; // no step is logged, and not because a build had nothing to compile
    struct selection selection;
    struct steps steps;
    struct map units;   // id to struct built_unit
    struct map modules; // build id to struct built_module
};

// Reads the selection and the steps, but no record yet.
bool built_load(const char *dir, struct built *built, struct error *error);
void built_free(struct built *built);

// Changes with every compile or link that is logged. 0 if there is none.
uint64_t built_key(const struct built *built);

// Adds the unit if it is new.
struct built_unit *built_unit(struct built *built, uint64_t id);
// NULL if the unit or its record is unknown.
const struct record *built_record(const struct built *built, uint64_t id);

// Adds the units that are stored in units/.
bool built_list_stored(struct built *built, struct error *error);
// Reads the stored record of each unit that has none yet.
void built_read_records(struct built *built);
// Takes the records that are still missing from the modules that ran, if those are still there.
void built_harvest(struct built *built, const struct survey *survey);
// Takes the records of all objects and binaries below the root and the current directory.
void built_search(struct built *built);
// Stores the records that were harvested, since tests may delete their binaries.
bool built_store(const struct built *built, struct error *error);

#endif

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

struct indexed_unit {
    uint64_t id;
    char *bytes; // that `record` points into; NULL while there is no record
    size_t size;
    struct record record;
    char *trouble;           // why its stored record could not be read, or NULL
    bool in_step;            // of the current build
    bool in_configure_check; // of a configure check
    bool linked;
    bool ours;   // found in a file that ran, or was built for this results directory
    bool stored; // in units/
};

// The units of a program or shared library.
struct indexed_module {
    ARRAY(uint64_t) units;
};

struct build_index {
    const char *dir;
    bool has_selection;
    bool by_hand; // no step is logged, and not because a build had nothing to compile
    struct selection selection;
    struct steps steps;
    struct map units;   // id to struct indexed_unit
    struct map modules; // build id to struct indexed_module
};

// Reads the selection and the steps, but no record yet.
bool build_index_load(const char *dir, struct build_index *build_index, struct error *error);
void build_index_free(struct build_index *build_index);

// Changes with every compile or link that is logged. 0 if there is none.
uint64_t build_index_key(const struct build_index *build_index);

// Adds the unit if it is new.
struct indexed_unit *build_index_unit(struct build_index *build_index, uint64_t id);
// NULL if the unit or its record is unknown.
const struct record *build_index_record(const struct build_index *build_index, uint64_t id);

// Adds the units that are stored in units/.
bool build_index_list_stored(struct build_index *build_index, struct error *error);
// Reads the stored record of each unit that has none yet.
void build_index_read_records(struct build_index *build_index);
// Takes the records that are still missing from the modules that ran, if those are still there.
void build_index_harvest(struct build_index *build_index,
                         const struct profile_index *profile_index);
// Takes the records of all objects and binaries below the root and the current directory.
void build_index_search(struct build_index *build_index);
// Stores the records that were harvested, since tests may delete their binaries.
bool build_index_store(const struct build_index *build_index, struct error *error);

#endif

// The names in a results directory; docs/architecture.md says what each holds. Only cli/store
// spells them, except for those that it shares with the runtime (format/slot.h) and the interposer
// (intercept/backdate.h). The caller frees each path.
#ifndef PROFCTL_CLI_STORE_PATHS_H
#define PROFCTL_CLI_STORE_PATHS_H

#include <stdbool.h>
#include <stdint.h>

enum store_entry {
    STORE_SELECTION,
    STORE_SELECTION_INDEX,
    STORE_BASELINE,
    STORE_BUILD_LOG,
    STORE_BUILD_TOOL, // see intercept/question.h
    STORE_GENERATION,
    STORE_LISTS,
    STORE_STEPS,
    STORE_FAILURES,
    STORE_UNITS,
    STORE_COMPILERS,
    STORE_WARM,
    STORE_BUILD_START, // its time is when the last intercepted build began
    STORE_BACKDATES,
    STORE_LIVE,
    STORE_LEDGER,
    STORE_IMPORTED,
    STORE_REFUSED_SHARDS,
    STORE_COLLECTED,
    STORE_REJECTED,
    STORE_PGO,
    STORE_PGO_INPUTS,
    STORE_PGO_SUPERSEDED,
    STORE_PGO_PROFILE,
    STORE_PGO_PLAN,
    STORE_PGO_NAMES,
    STORE_PGO_LIST,      // the list of the training, for a build that is given none
    STORE_PGO_DISCARDED, // counts of the programs that a build runs, which are no training
    // These are in the folder of a session.
    STORE_SESSION_DESCRIPTION,
    STORE_SESSION_RECEIPT,
    STORE_SESSION_FAILURE,
    STORE_SESSION_STOCK, // what stock runtimes write
};

// Relative to the directory that holds it.
const char *store_name(enum store_entry entry);
char *store_path(const char *dir, enum store_entry entry);
bool store_has(const char *dir, enum store_entry entry);
// Of a file or folder in `folder`, whose name is given as to printf.
__attribute__((format(printf, 3, 4))) char *store_path_in(const char *dir, enum store_entry folder,
                                                          const char *format, ...);

// Where the plugin leaves a copy of its records for this process.
char *records_copy_path(const char *dir);
// The object that tells a module with no counters where the results directory is.
char *dir_object_path(const char *dir, const char *machine);
// The file that names the runtime for the objects of one family of compilers.
char *runtime_note_path(const char *dir, const char *family, const char *machine);
// The file for the plugins' trained= option, by the hash of its contents.
char *trained_names_path(const char *dir, uint64_t hash);

#endif

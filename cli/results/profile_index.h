// What a results directory holds: its profiles grouped by module, how their runs ended, and what is
// lost or damaged. `run`, `collect`, `check` and `report` all start from a profile index, so they
// agree. Taking one writes nothing, reads no counts, and is safe beside running programs.
//
// The same counts can be there twice, as when a shard is collected again. So slots go by their ids:
//
//     parser_test:  slot 1 (12 clean runs), slot 2 (1 cut short), a copy of slot 2 (left out)
#ifndef PROFCTL_CLI_RESULTS_PROFILE_INDEX_H
#define PROFCTL_CLI_RESULTS_PROFILE_INDEX_H

#include "cli/base/map.h"
#include "cli/profile/slot_reader.h"
#include "cli/store/losses.h"
#include "cli/store/session.h"

// A slot, a stock .gcda, or one of the profiles in a stock .profraw.
struct profile {
    char *path;
    const struct session *session; // NULL outside any
    uint64_t offset;               // of a stock raw profile in its file
    uint64_t slot_id;
    uint64_t progress; // grows as a slot is used, so that the newest of its copies can be told
    uint32_t flags;    // SLOT_*
    struct runs runs;
};

// Profiles with the same counters in the same places.
struct module {
    enum profile_kind kind; // PROFILE_SLOT, PROFILE_RAW or PROFILE_GCDA
    bool is_gcov;           // so is any journal, though it may hold units of clang's
    bool is_firmware;       // even if it has no units
    uint64_t layout;
    uint64_t raw_version;  // with its flags
    uint32_t stamp;        // of a stock .gcda
    char *build_id;        // may be NULL
    struct strings paths;  // sorted: where the module was when it ran; for stock, its first profile
    ARRAY(uint64_t) units; // of a stock profile, none until stock.h has matched it
    ARRAY(struct profile) profiles; // sorted by path; each slot once
    struct runs runs;               // of all of them
    uint32_t flags;
    uint32_t unit_flags; // DESCRIPTOR_*, of all its units
    uint64_t sum_max;    // as a .gcda has it, once the counts were summed
};

enum file_fault {
    FILE_DAMAGED,    // worth setting aside
    FILE_UNREADABLE, // an I/O error, or a version that we do not know
};

struct bad_file {
    char *path, *reason;
    enum file_fault fault;
    const struct session *session;
};

// Starts as all zeros. The arrays are sorted by path.
struct profile_index {
    ARRAY(struct session) sessions;
    ARRAY(struct module) modules;
    ARRAY(struct bad_file) bad_files;
    struct strings markers; // that programs wrote themselves
    bool skips_copies;      // of counts that are in its slots too
    struct strings losses;
    struct strings rejected, refused_shards; // messages about files and shards turned away earlier
};

// As opposed to a directory that merely has stock profiles somewhere below it.
bool is_results_dir(const char *dir);
bool has_profile_suffix(const char *path);
// By its first bytes; PROFILE_UNKNOWN if they cannot be read.
enum profile_kind kind_of_file(const char *path);

// Either kind of directory will do. `more_files`, which may be NULL, are indexed too.
bool profile_index_load(const char *dir, const struct strings *more_files,
                        struct profile_index *profile_index, struct error *error);
// Indexes just these files.
void profile_index_add_files(const struct strings *paths, struct profile_index *profile_index);
void profile_index_add_file(const char *path, struct profile_index *profile_index);
void profile_index_free(struct profile_index *profile_index);

bool profile_index_is_empty(const struct profile_index *profile_index);
void runs_add(struct runs *total, struct runs part);

#endif

// One file that `inspect` explains: the facts to show, and what ties profiles to binaries.
#ifndef PROFCTL_CLI_INSPECT_SUBJECT_H
#define PROFCTL_CLI_INSPECT_SUBJECT_H

#include "cli/base/json.h"
#include "cli/base/window.h"
#include "format/record.h"

enum subject_role { ROLE_NONE, ROLE_CODE, ROLE_PROFILE };

// Never a name or a path.
struct identity {
    char *build_id;            // may be NULL
    ARRAY(uint64_t) units;     // with counters, in link order
    ARRAY(uint32_t) stamps;    // of GCC's units
    uint64_t functions;        // a hash of the set of clang's functions; 0 for none
    bool is_linked, is_opaque; // opaque: it has counters of which none of the above can be had
};

struct subject {
    const char *path;
    enum subject_role role;
    json_object *facts; // in the order in which they are shown
    struct identity identity;
    char *module_path; // where a slot's module was; may be NULL
};

// An ELF file, LLVM bitcode, or an archive of either.
bool inspect_code(struct window file, struct subject *subject, struct error *error);
// Leaves the facts empty if the file is no kind of profile, notes or record.
bool inspect_profile(struct window file, struct subject *subject, struct error *error);
// Tries every kind in turn, a profile list last. The subject is to be freed even after a failure.
bool inspect_file(const char *path, struct subject *subject, struct error *error);
void subject_free(struct subject *subject);

// Appends an entry for the unit to an array. Returns what is wrong with the record, or NULL.
const char *describe_unit(struct span record, json_object *units, struct identity *identity);

bool identity_matches(const struct identity *profile, const struct identity *code);

#endif

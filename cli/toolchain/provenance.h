// What one source was compiled from for training: the compiler, the options that shape its code,
// and every file that it read. A profile fits only a compile that has the same of each.
#ifndef PROFCTL_CLI_TOOLCHAIN_PROVENANCE_H
#define PROFCTL_CLI_TOOLCHAIN_PROVENANCE_H

#include "cli/base/error.h"
#include "cli/toolchain/includes.h"

struct input {
    char *spelling; // as the compiler has it
    uint64_t hash;
    uint64_t portable_hash; // of the contents without the tree's own paths
};

struct provenance {
    uint64_t unit; // the id of its record; 0 if it has no counters
    char *compiler;
    char *root, *directory, *output; // canonical
    char *stem;                      // as in the record
    struct strings options;
    ARRAY(struct input) inputs; // the source, then its headers in the compiler's order
};

struct provenances {
    ARRAY_FIELDS(struct provenance);
};

// What the launcher knows of a compile.
struct compile_facts {
    const struct call *call;
    const struct reads *reads;
    const char *compiler;      // the toolchain's id
    const char *root, *output; // canonical
};

// Of the source at this index in the call's words. Runs the preprocessor.
void provenance_take(const struct compile_facts *facts, size_t index,
                     struct provenance *provenance);
uint64_t provenance_digest(const struct provenance *provenance);
void provenance_free(struct provenance *provenance);

// The caller frees these. The second is relative to the root, if it is inside.
char *provenance_input_path(const struct provenance *provenance, size_t input);
char *provenance_input_name(const struct provenance *provenance, size_t input);
// Whether two texts are equal, as they are or once the paths of their trees are taken out.
bool provenance_same_text(const struct provenance *then, const char *old_text,
                          const struct provenance *now, const char *new_text);

#endif

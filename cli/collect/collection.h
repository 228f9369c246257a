// The state that the parts of `collect` share. Each part recomputes its files in collected/ from
// the slots, which it never changes: that is why collecting twice cannot count twice.
#ifndef PROFCTL_CLI_COLLECT_COLLECTION_H
#define PROFCTL_CLI_COLLECT_COLLECTION_H

#include "cli/results/build_index.h"

#include <pthread.h>

struct collection {
    const char *dir;
    struct build_index build_index;
    struct profile_index profile_index;
    pthread_mutex_t lock; // for what follows
    struct strings names; // of the files that belong in collected/
    struct strings failures;
};

// The path of collected/NAME, for the caller to free. The file is kept from being cleared away.
char *collection_claim(struct collection *collection, const char *name);
// Takes the message, if there is one.
void collection_add_failure(struct collection *collection, struct error *error);

// One .profraw for each of clang's modules.
void collect_profraw(struct collection *collection);
char *collected_profraw_name(const struct module *module);
// One .gcda for each of GCC's units.
void collect_gcda(struct collection *collection);
void collect_markers(struct collection *collection);
// Merges the raw profiles with llvm-profdata.
void collect_profdata(struct collection *collection);

#endif

// Turns a results directory's slots into ordinary profiles. It can be repeated or interrupted at
// any point, and run beside programs that are still counting.
#ifndef PROFCTL_CLI_COLLECT_COLLECT_H
#define PROFCTL_CLI_COLLECT_COLLECT_H

#include "cli/collect/collection.h"

// The caller holds the lock, and frees the collection even after a failure. Fails only if the
// directory cannot be read: the collection has what could not be written, and its profile index the
// rest.
bool collection_make(const char *dir, bool with_profdata, struct collection *collection,
                     struct error *error);
void collection_free(struct collection *collection);

#endif

// The name of clang's ordinary profile, as a pattern like LLVM_PROFILE_FILE's: with the pattern
// out/%p-%m.profraw, process 42 writes out/42-IDENTITY_0.profraw.
#ifndef PROFCTL_RUNTIME_LLVM_PATTERN_H
#define PROFCTL_RUNTIME_LLVM_PATTERN_H

#include "runtime/path.h"

#include <stdbool.h>

struct pattern {
    bool merges;           // it has %m
    bool continuous;       // it has %c
    size_t directory_size; // of the current directory in the path, where % means nothing
    struct path path;      // empty until it is set
};

void pattern_set(struct pattern *pattern, const char *text) INTERNAL(pattern_set);

// Starts `path` with the name of this process's file. If the file is a slot, `slot_index` tells it
// from those of other processes; otherwise it is NOT_A_SLOT.
enum { NOT_A_SLOT = -1 };
void pattern_expand(const struct pattern *pattern, int slot_index, struct path *path)
    INTERNAL(pattern_expand);

#endif

// clang's ordinary profile: the parts that the stock functions need, beyond ordinary.h.
#ifndef PROFCTL_RUNTIME_LLVM_EXPORT_H
#define PROFCTL_RUNTIME_LLVM_EXPORT_H

#include "format/sink.h"
#include "runtime/path.h"

// NULL goes back to the default. Unless the name merges, another process's file there is removed.
void export_set_pattern(const char *text) INTERNAL(export_set_pattern);
// Starts `path` with the name of this process's file.
void export_name(struct path *path) INTERNAL(export_name);

// If set, it does the work of ordinary_write.
extern int (*export_redirection)(void) INTERNAL(export_redirection);

// Writes this process's profile after the old one or, if `merges`, as the sum of both.
void export_contents(struct sink *sink, const void *old, size_t old_size, bool merges)
    INTERNAL(export_contents);

#endif

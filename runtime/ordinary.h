// The files that stock users expect: .gcda beside the objects, or LLVM_PROFILE_FILE. They get a
// copy of this process's counts, which stay in the slot too.
#ifndef PROFCTL_RUNTIME_ORDINARY_H
#define PROFCTL_RUNTIME_ORDINARY_H

#include "format/sink.h"
#include "runtime/path.h"

// Each family's export.c has the next five.
#define ORDINARY_MEMBER SYMBOL_PREFIX "ordinary_member"

// Returns whether the user named a destination.
bool ordinary_start(void) INTERNAL(ordinary_start);
// Adds counts.frozen less counts.exported. Reports a failure if `loud`.
int ordinary_write(bool loud) INTERNAL(ordinary_write);
// Gives back the memory of long paths, before a library is unloaded.
void ordinary_release(void) INTERNAL(ordinary_release);

// With clang's %c outside `profctl run`, the ordinary profile is the slot. Without %m it holds only
// this run.
enum ordinary_role { ORDINARY_IS_COPY, ORDINARY_IS_POOLED_SLOT, ORDINARY_IS_FRESH_SLOT };
enum ordinary_role ordinary_role(void) INTERNAL(ordinary_role);
// NULL if the ordinary profile is a copy. The path lasts until the next call.
const struct path *ordinary_slot_path(unsigned index) INTERNAL(ordinary_slot_path);

// Writes the new contents of a file, given the old. If it returns false, the old contents did not
// fit: what it wrote is dropped, and it is called again with none.
typedef bool contents_writer(struct sink *sink, const void *old, size_t old_size, void *context);

// Replaces a file with what `write` makes of it, while other processes wait. Reports a failure if
// `loud`.
int ordinary_update(const struct path *path, contents_writer *write, void *context, bool loud)
    INTERNAL(ordinary_update);

#endif

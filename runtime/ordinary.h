// The files that stock users expect: .gcda beside the objects, or LLVM_PROFILE_FILE. They get a
// copy of this process's counts, which stay in the slot too.
#ifndef PROFCTL_RUNTIME_ORDINARY_H
#define PROFCTL_RUNTIME_ORDINARY_H

#include "format/sink.h"
#include "runtime/path.h"

// The file being written, or the last that failed.
extern struct path ordinary_path INTERNAL(ordinary_path);

// Each family writes these two. ordinary_start tells whether the user named a destination.
bool ordinary_start(void) INTERNAL(ordinary_start);
// Adds counts.frozen less counts.exported. Reports a failure if `loud`.
int ordinary_write(bool loud) INTERNAL(ordinary_write);

#ifdef __clang__
// With %c outside `run`, the ordinary profile is the slot. Without %m it holds only this run.
enum ordinary_slot { ORDINARY_IS_COPY, ORDINARY_IS_POOLED_SLOT, ORDINARY_IS_FRESH_SLOT };
extern enum ordinary_slot ordinary_slot INTERNAL(ordinary_slot);
bool ordinary_name_slot(struct path *path, unsigned index) INTERNAL(ordinary_name_slot);
#define ORDINARY_IS_SLOT (ordinary_slot != ORDINARY_IS_COPY)
#define ORDINARY_NEEDS_FRESH_SLOT (ordinary_slot == ORDINARY_IS_FRESH_SLOT)
#else
#define ordinary_name_slot(path, index) false
#define ORDINARY_IS_SLOT false
#define ORDINARY_NEEDS_FRESH_SLOT false
#endif

// Replaces ordinary_path with what ordinary_contents makes of it, while other processes wait.
int ordinary_update(void *item, bool loud) INTERNAL(ordinary_update);
// Written by each family. If it returns false, the old contents did not fit: what it wrote is
// dropped, and it is called again with none.
bool ordinary_contents(struct sink *sink, const void *old, size_t old_size, void *item)
    INTERNAL(ordinary_contents);

#endif

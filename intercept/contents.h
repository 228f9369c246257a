// What a regular file is, by what it holds. Uses no heap, so a vfork child may ask.
#ifndef PROFCTL_INTERCEPT_CONTENTS_H
#define PROFCTL_INTERCEPT_CONTENTS_H

#include <stdbool.h>
#include <stdint.h>

// Whether a string in this part of the open file ends with one of the names, which end with NULL.
bool part_has_name(int fd, int64_t start, int64_t size, const char *const *names);

// Whether a compiler made it, or it stands for what one made: an object, a library, a program,
// bitcode, a C++ module's interface, assembly, or libtool's description of an object.
bool is_compiled(const char *path);

// Whether it has profctl's counters or records, or was filtered. Stripping and archiving preserve
// the signs of each.
bool is_instrumented(const char *path);
bool part_is_instrumented(int fd, int64_t start, int64_t size);

// Whether it is the driver of GCC or clang, and is not itself under test.
bool is_compiler_driver(const char *path);

#endif

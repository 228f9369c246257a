// Programs that are known by name. Each function takes a path, and ignores its directory, a
// version suffix and a target prefix: /usr/bin/aarch64-linux-gnu-gcc-12 is gcc.
#ifndef PROFCTL_INTERCEPT_NAMES_H
#define PROFCTL_INTERCEPT_NAMES_H

#include <stdbool.h>

const char *name_of(const char *path);

bool names_compiler(const char *path);
// mpicc, mpif90, h5c++ and the like, which add options and start a compiler.
bool names_like_compiler(const char *path);
// ccache and the like, which take a compiler as their first argument or pose as one.
bool names_wrapper(const char *path);
// The wrappers that compile on another machine.
bool names_remote_wrapper(const char *path);
bool names_make(const char *path);
bool names_ninja(const char *path);
bool names_ctest(const char *path);
// Those three, and the shells and interpreters that builds run in.
bool names_build_tool(const char *path);

// Whether it lies where only the system's packages do.
bool is_system_file(const char *path);

#endif

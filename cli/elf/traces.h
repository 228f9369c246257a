// The signs of instrumentation that no section name gives away: symbols, and the texts of runtimes,
// which outlast `strip`. Finding them reads a file's data, in constant memory.
#ifndef PROFCTL_CLI_ELF_TRACES_H
#define PROFCTL_CLI_ELF_TRACES_H

#include "cli/elf/elf_file.h"

enum trace {
    TRACE_OUR_RUNTIME = 1 << 0,
    TRACE_LIBGCOV = 1 << 1,
    TRACE_COMPILER_RT = 1 << 2,
    TRACE_GCOV_CODE = 1 << 3, // compiled with --coverage or GCC's -fprofile-generate
    TRACE_LLVM_CODE = 1 << 4,
    TRACE_OUR_RECORD = 1 << 5,
    TRACE_OUR_HOOK = 1 << 6,  // the symbol of GCC's
    TRACE_LLVM_HOOK = 1 << 7, // which compiler-rt defines too
    TRACE_GCOV_PROBE_HOOK = 1 << 8,
    TRACE_LLVM_PROBE_HOOK = 1 << 9,
};

// Each adds to the set of traces.
bool traces_in_elf(const struct elf_file *file, unsigned *traces, struct error *error);
bool traces_in_bitcode(struct window file, unsigned *traces, struct error *error);

bool is_bitcode(struct window file);

#endif

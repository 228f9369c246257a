// Whether an ELF file is instrumented, by profctl or by a compiler's own options, and how. All of
// it but the symbols survives `strip`.
#ifndef PROFCTL_CLI_ELF_INSTRUMENTATION_H
#define PROFCTL_CLI_ELF_INSTRUMENTATION_H

#include "cli/elf/units.h"

// Starts as all zeros.
struct instrumentation {
    struct elf_summary summary;
    bool is_linked;
    bool counters_section;             // it has counters that a section gives away
    char *gcc_version, *clang_version; // from .comment; may be NULL
};

// Reads the section headers, descriptors and .comment, and nothing that grows with the code.
bool instrumentation_of(const struct elf_file *file, struct instrumentation *found,
                        struct error *error);
bool instrumentation_of_path(const char *path, struct instrumentation *found, struct error *error);
void instrumentation_free(struct instrumentation *found);

#endif

// The sources that compiled code names in its symbol table.
#ifndef PROFCTL_CLI_ELF_SOURCE_NAMES_H
#define PROFCTL_CLI_ELF_SOURCE_NAMES_H

#include "cli/base/map.h"

// Starts as all zeros.
struct source_names {
    struct map names; // as keys, with no directories; none if the file was stripped
    enum { ELF_OTHER, ELF_OBJECT, ELF_LINKED } type; // of an archive, that of its last member
};

// Any other file, or a damaged one, names nothing.
void elf_source_names(const char *path, struct source_names *found);

#endif

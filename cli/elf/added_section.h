// Adds a section to an object of any target, with no tool of that target's.
#ifndef PROFCTL_CLI_ELF_ADDED_SECTION_H
#define PROFCTL_CLI_ELF_ADDED_SECTION_H

#include "cli/base/error.h"
#include "format/bytes.h"

// The section is not loaded. After a failure, the file may be damaged.
bool elf_add_section(const char *path, const char *name, struct span contents, struct error *error);

#endif

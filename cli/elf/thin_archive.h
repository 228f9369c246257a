// Thin archives (ar T), which name their members instead of holding them. libelf cannot read them.
#ifndef PROFCTL_CLI_ELF_THIN_ARCHIVE_H
#define PROFCTL_CLI_ELF_THIN_ARCHIVE_H

#include "cli/elf/elf_file.h"

enum { ARCHIVE_NAME_TABLE_LIMIT = 32 << 20 };

// Opens and visits each file that the archive names. The window's name must be its path.
bool thin_archive_visit(struct window archive, member_visitor *visit, void *context,
                        struct error *error);

#endif

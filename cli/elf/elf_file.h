// ELF files and archives of them, for any target. Only headers are held in memory; section bodies
// are read through windows. Only elf_load_address depends on how segments are laid out.
#ifndef PROFCTL_CLI_ELF_ELF_FILE_H
#define PROFCTL_CLI_ELF_ELF_FILE_H

#include "cli/base/text.h"
#include "cli/base/window.h"

#include <gelf.h>

enum { ELF_SECTION_LIMIT = 4 << 20, ELF_NAME_TABLE_LIMIT = 1 << 30 };

struct elf_section {
    const char *name;
    uint32_t type, link;
    uint64_t flags, address, size;
    struct window body; // empty for SHT_NOBITS
};

struct elf_file {
    struct window whole;    // its name is the path, or "ARCHIVE(MEMBER)"
    uint16_t type, machine; // ET_* and EM_*
    bool is_64_bit, big_endian;
    ARRAY(struct elf_section) sections; // by index
    Elf *handle;
};

enum elf_container { ELF_NONE, ELF_SINGLE, ELF_ARCHIVE, ELF_THIN_ARCHIVE };

// What the file is, by its first bytes.
enum elf_container elf_container_of(struct window file);

typedef bool elf_visitor(const struct elf_file *file, void *context, struct error *error);
typedef bool member_visitor(struct window member, void *context, struct error *error);

// Visits the ELF file, or each ELF member of an archive. Any other file is no failure, and gets no
// visit. A failing visitor ends the walk.
bool elf_visit(const char *path, elf_visitor *visit, void *context, struct error *error);
// The same for a whole file that is already open. `visit_other`, unless NULL, gets what is not ELF:
// such members, or the file itself.
bool elf_visit_open(struct window file, elf_visitor *visit, member_visitor *visit_other,
                    void *context, struct error *error);

// The first section of that name, or NULL.
const struct elf_section *elf_section_named(const struct elf_file *file, const char *name);
// Where a flat image stores the byte at `address`. False if the file stores none, as for .bss.
bool elf_load_address(const struct elf_file *file, uint64_t address, uint64_t *load_address);
// In hex, for the caller to free; NULL if the file has none.
char *elf_build_id(const struct elf_file *file);

#endif

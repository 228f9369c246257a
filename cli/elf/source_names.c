#include "cli/elf/source_names.h"

#include "cli/elf/elf_file.h"

#include <limits.h>

static void add_name(struct window strings, uint64_t offset, struct source_names *found) {
    char name[PATH_MAX] = {0};
    struct window text = window_part(strings, offset, sizeof name - 1);
    if (window_read(text, 0, name, text.size, NULL) && *name)
        *map_place_text(&found->names, lbasename(name)) = found;
}

static void add_names(const struct elf_file *file, const struct elf_section *table,
                      struct source_names *found) {
    size_t size = file->is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    size_t info_at = file->is_64_bit ? offsetof(Elf64_Sym, st_info) : offsetof(Elf32_Sym, st_info);
    struct stream in;
    stream_start(&in, table->body, file->big_endian);
    for (uint64_t at = 0; at + size <= table->body.size && !in.failed; at += size) {
        stream_seek(&in, at);
        uint64_t name = stream_integer(&in, 4);
        stream_seek(&in, at + info_at);
        uint64_t info = stream_integer(&in, 1);
        if (GELF_ST_BIND(info) != STB_LOCAL) // the local symbols come first
            break;
        if (GELF_ST_TYPE(info) == STT_FILE)
            add_name(file->sections.items[table->link].body, name, found);
    }
}

static bool visit(const struct elf_file *file, void *context, struct error *error) {
    (void)error;
    struct source_names *found = context;
    found->type = file->type != ET_REL ? ELF_LINKED : ELF_OBJECT;
    ARRAY_EACH (section, &file->sections)
        if (section->type == SHT_SYMTAB && section->link < file->sections.count)
            add_names(file, section, found);
    return true;
}

void elf_source_names(const char *path, struct source_names *found) {
    elf_visit(path, visit, found, NULL);
}

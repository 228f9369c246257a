// Nothing that is in the file moves. The longer table of names, the new section and the longer
// table of sections go after its end.
#include "cli/elf/added_section.h"

#include "cli/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static bool fill(Elf_Scn *section, Elf_Data *data, GElf_Shdr *header, struct span bytes,
                 uint64_t *end) {
    if (!data)
        return false;
    *data = (Elf_Data){(void *)bytes.data, ELF_T_BYTE, EV_CURRENT, bytes.size, 0, 1};
    header->sh_offset = *end;
    header->sh_size = bytes.size;
    *end += bytes.size;
    return elf_flagdata(data, ELF_C_SET, ELF_F_DIRTY) && gelf_update_shdr(section, header);
}

static bool append(Elf *elf, uint64_t end, const char *name, struct span contents,
                   struct buffer *names) {
    size_t index;
    GElf_Shdr table_header;
    GElf_Ehdr header;
    Elf_Scn *table = elf_getshdrstrndx(elf, &index) == 0 ? elf_getscn(elf, index) : NULL;
    Elf_Data *old = table ? elf_getdata(table, NULL) : NULL;
    Elf_Scn *added = old && gelf_getshdr(table, &table_header) ? elf_newscn(elf) : NULL;
    if (!added || !gelf_getehdr(elf, &header))
        return false;
    GElf_Shdr added_header = {.sh_name = old->d_size, .sh_type = SHT_PROGBITS, .sh_addralign = 1};
    buffer_add(names, old->d_buf, old->d_size);
    buffer_add_string(names, name);
    if (!fill(table, old, &table_header, buffer_span(names), &end) ||
        !fill(added, elf_newdata(added), &added_header, contents, &end))
        return false;
    header.e_shoff = (end + 7) / 8 * 8;
    elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT | ELF_F_PERMISSIVE | ELF_F_DIRTY);
    return gelf_update_ehdr(elf, &header) && elf_update(elf, ELF_C_WRITE) >= 0;
}

bool elf_add_section(const char *path, const char *name, struct span contents,
                     struct error *error) {
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return fail(error, STATUS_DATA, "cannot write %s: %s", path, strerror(errno));
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_RDWR, NULL);
    struct buffer names = {0};
    bool ok = (elf && append(elf, lseek(fd, 0, SEEK_END), name, contents, &names)) ||
              fail(error, STATUS_DATA, "cannot add a section to %s: %s", path, elf_errmsg(-1));
    elf_end(elf);
    buffer_free(&names);
    return (close(fd) == 0 ||
            fail(error, STATUS_DATA, "cannot write %s: %s", path, strerror(errno))) &&
           ok;
}

#include "cli/elf/elf_file.h"

#include "cli/elf/thin_archive.h"

#include <ar.h>
#include <pthread.h>

enum { NOTE_SIZE_LIMIT = 1 << 16, BUILD_ID_LIMIT = 64 };

struct walk {
    elf_visitor *visit;
    member_visitor *visit_other;
    void *context;
};

enum elf_container elf_container_of(struct window file) {
    char magic[SARMAG];
    bool long_enough = window_read(file, 0, magic, sizeof magic, NULL);
    if (!long_enough)
        return ELF_NONE;
    if (memcmp(magic, ELFMAG, SELFMAG) == 0)
        return ELF_SINGLE;
    if (memcmp(magic, ARMAG, SARMAG) == 0)
        return ELF_ARCHIVE;
    return memcmp(magic, "!<thin>\n", SARMAG) == 0 ? ELF_THIN_ARCHIVE : ELF_NONE;
}

static bool damaged(struct window file, const char *what, struct error *error) {
    return fail(error, STATUS_DATA, "%s is a damaged ELF file: %s", file.name, what);
}

// libelf allocates for every section as it opens a file, so the number is checked before that.
// One that outgrows its field in the file's header is the size of section 0.
static bool check_section_count(struct window file, struct error *error) {
    uint8_t identity[EI_NIDENT];
    if (!window_read(file, 0, identity, sizeof identity, error))
        return false;
    bool wide = identity[EI_CLASS] == ELFCLASS64;
    size_t word = wide ? 8 : 4;
    struct stream in;
    stream_start(&in, file, identity[EI_DATA] == ELFDATA2MSB);
    stream_skip(&in, wide ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff));
    uint64_t table = stream_integer(&in, word);
    stream_skip(&in, offsetof(Elf64_Ehdr, e_shnum) - offsetof(Elf64_Ehdr, e_flags));
    uint64_t count = stream_integer(&in, 2);
    if (table && !count && !in.failed) {
        stream_start(&in, window_part(file, table, sizeof(Elf64_Shdr)), in.big_endian);
        stream_skip(&in, wide ? offsetof(Elf64_Shdr, sh_size) : offsetof(Elf32_Shdr, sh_size));
        count = stream_integer(&in, word);
    }
    if (count > ELF_SECTION_LIMIT)
        return fail(error, STATUS_DATA, "%s has more sections than the limit of %d", file.name,
                    ELF_SECTION_LIMIT);
    uint64_t table_size = count * (wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
    return (!in.failed && window_holds(file, table, table_size)) ||
           damaged(file, "it is truncated", error);
}

static bool read_sections(Elf *elf, struct elf_file *file, struct error *error) {
    size_t count, names;
    GElf_Shdr header;
    if (elf_getshdrnum(elf, &count) != 0 || elf_getshdrstrndx(elf, &names) != 0)
        return damaged(file->whole, elf_errmsg(-1), error);
    if (count && gelf_getshdr(elf_getscn(elf, names), &header) &&
        (header.sh_size > ELF_NAME_TABLE_LIMIT || header.sh_flags & SHF_COMPRESSED))
        return damaged(file->whole, "its section names are too large or compressed", error);
    for (size_t i = 0; i < count; i++) {
        if (!gelf_getshdr(elf_getscn(elf, i), &header))
            return damaged(file->whole, elf_errmsg(-1), error);
        const char *name = i && names ? elf_strptr(elf, names, header.sh_name) : "";
        if (!name)
            return damaged(file->whole, "a section has no name", error);
        uint64_t stored = i && header.sh_type != SHT_NOBITS ? header.sh_size : 0;
        if (stored && !window_holds(file->whole, header.sh_offset, stored))
            return damaged(file->whole, "a section runs past its end", error);
        ARRAY_ADD(&file->sections,
                  {name, header.sh_type, header.sh_link, header.sh_flags, header.sh_addr,
                   i ? header.sh_size : 0, window_part(file->whole, header.sh_offset, stored)});
    }
    return true;
}

static bool visit_elf(Elf *elf, struct window whole, const struct walk *walk, struct error *error) {
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header))
        return damaged(whole, "its header is invalid", error);
    struct elf_file file = {.whole = whole,
                            .handle = elf,
                            .type = header.e_type,
                            .machine = header.e_machine,
                            .is_64_bit = header.e_ident[EI_CLASS] == ELFCLASS64,
                            .big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB};
    bool ok = read_sections(elf, &file, error) && walk->visit(&file, walk->context, error);
    ARRAY_FREE(&file.sections);
    return ok;
}

static bool visit_other(struct window file, const struct walk *walk, struct error *error) {
    return !walk->visit_other || walk->visit_other(file, walk->context, error);
}

static bool visit_member(Elf *member, const Elf_Arhdr *header, struct window archive,
                         const struct walk *walk, struct error *error) {
    if (!window_holds(archive, elf_getbase(member), header->ar_size))
        return fail(error, STATUS_DATA, "%s is a truncated archive", archive.name);
    if (equal(header->ar_name, "/") || equal(header->ar_name, "//") ||
        equal(header->ar_name, "/SYM64/"))
        return true;
    struct window body = window_part(archive, elf_getbase(member), header->ar_size);
    char *name = xasprintf("%s(%s)", archive.name, header->ar_name);
    body.name = name;
    bool ok = elf_container_of(body) == ELF_SINGLE
                  ? check_section_count(body, error) && visit_elf(member, body, walk, error)
                  : visit_other(body, walk, error);
    free(name);
    return ok;
}

static bool visit_archive(Elf *elf, struct window archive, const struct walk *walk,
                          struct error *error) {
    uint64_t end = SARMAG;
    bool ok = true;
    for (Elf_Cmd next = ELF_C_READ; ok && elf && next != ELF_C_NULL;) {
        Elf *member = elf_begin(archive.fd, next, elf);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        next = ELF_C_NULL;
        if (header && header->ar_name && (uint64_t)elf_getbase(member) > end) {
            ok = visit_member(member, header, archive, walk, error);
            end = (uint64_t)elf_getbase(member) + (uint64_t)header->ar_size;
            next = ok ? elf_next(member) : ELF_C_NULL;
        }
        elf_end(member);
    }
    // libelf stops at a damaged header as it does at the end. A member may have a byte of padding.
    return ok && (end + 1 >= archive.size ||
                  fail(error, STATUS_DATA, "%s is a damaged archive", archive.name));
}

static void start_libelf(void) {
    elf_version(EV_CURRENT);
}

// Does not follow thin archives, so that one which names itself is no endless loop.
static bool visit_stored(struct window file, void *context, struct error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct walk *walk = context;
    enum elf_container container = elf_container_of(file);
    if (container != ELF_SINGLE && container != ELF_ARCHIVE)
        return visit_other(file, walk, error);
    if (container == ELF_SINGLE && !check_section_count(file, error))
        return false;
    pthread_once(&once, start_libelf);
    Elf *elf = elf_begin(file.fd, ELF_C_READ, NULL);
    bool ok = container == ELF_SINGLE ? visit_elf(elf, file, walk, error)
                                      : visit_archive(elf, file, walk, error);
    elf_end(elf);
    return ok;
}

bool elf_visit_open(struct window file, elf_visitor *visit, member_visitor *visit_other,
                    void *context, struct error *error) {
    struct walk walk = {visit, visit_other, context};
    return elf_container_of(file) == ELF_THIN_ARCHIVE
               ? thin_archive_visit(file, visit_stored, &walk, error)
               : visit_stored(file, &walk, error);
}

bool elf_visit(const char *path, elf_visitor *visit, void *context, struct error *error) {
    struct window file;
    if (!window_open(&file, path, error))
        return false;
    bool ok = elf_visit_open(file, visit, NULL, context, error);
    window_close(&file);
    return ok;
}

const struct elf_section *elf_section_named(const struct elf_file *file, const char *name) {
    ARRAY_EACH (section, &file->sections)
        if (equal(section->name, name))
            return section;
    return NULL;
}

bool elf_load_address(const struct elf_file *file, uint64_t address, uint64_t *load_address) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->handle, i, &segment); i++)
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
            *load_address = segment.p_paddr + (address - segment.p_vaddr);
            return true;
        }
    return false;
}

static char *build_id_in(struct window notes, bool big_endian) {
    struct stream in;
    stream_start(&in, window_part(notes, 0, NOTE_SIZE_LIMIT), big_endian);
    while (stream_left(&in)) {
        uint64_t name_size = stream_integer(&in, 4);
        uint64_t size = stream_integer(&in, 4);
        uint64_t type = stream_integer(&in, 4);
        uint8_t name[sizeof ELF_NOTE_GNU], id[BUILD_ID_LIMIT];
        if (type != NT_GNU_BUILD_ID || name_size != sizeof name || !size || size > sizeof id) {
            stream_skip(&in, (name_size + 3) / 4 * 4 + (size + 3) / 4 * 4);
            continue;
        }
        stream_read(&in, name, sizeof name);
        stream_read(&in, id, size);
        if (memcmp(name, ELF_NOTE_GNU, sizeof name) == 0 && !in.failed)
            return hex_text((struct span){id, size});
        stream_skip(&in, (4 - size % 4) % 4);
    }
    return NULL;
}

char *elf_build_id(const struct elf_file *file) {
    ARRAY_EACH (section, &file->sections) {
        char *id = section->type == SHT_NOTE ? build_id_in(section->body, file->big_endian) : NULL;
        if (id)
            return id;
    }
    return NULL;
}

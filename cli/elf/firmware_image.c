#include "cli/elf/firmware_image.h"

#include "cli/base/map.h"
#include "cli/profile/fault.h"

// More than the flash of a microcontroller, and less than the distance to its RAM.
enum { STRAY_DISTANCE = 32 << 20 };

struct search {
    const struct elf_file *file;
    struct map found; // by id: a bool that is set once its descriptor is met
    descriptor_visitor *visit;
    void *context;
};

static bool search_section(struct search *search, const struct elf_section *section,
                           struct error *error) {
    struct stream in;
    stream_start(&in, section->body, search->file->big_endian);
    stream_skip(&in, -section->address % 4);
    // The last words that were read, as the start of a descriptor.
    struct descriptor head = {0};
    const uint64_t head_size = offsetof(struct descriptor, hook);
    while (stream_left(&in) >= 4 && !in.failed) {
        head = (struct descriptor){.version = head.flags,
                                   .flags = head.id_low,
                                   .id_low = head.id_high,
                                   .id_high = stream_integer(&in, 4)};
        if (head.version != DESCRIPTOR_VERSION || !(head.flags & DESCRIPTOR_FIRMWARE) ||
            in.position < head_size)
            continue;
        uint64_t id = (uint64_t)head.id_high << 32 | head.id_low;
        bool *found = map_get(&search->found, &id, sizeof id);
        if (!found)
            continue;
        *found = true;
        if (!descriptor_visit_at(section->body, in.big_endian, in.position - head_size,
                                 (int64_t)section->address, search->visit, search->context, error))
            return false;
    }
    return !in.cause || fail_in_stream(&in, NULL, error);
}

static void list_ids(struct search *search, const struct elf_section *section) {
    struct stream in;
    stream_start(&in, section->body, search->file->big_endian);
    while (stream_left(&in) >= sizeof(uint64_t) && !in.failed) {
        uint64_t id = stream_integer(&in, 4);
        id |= stream_integer(&in, 4) << 32;
        void **found = map_place(&search->found, &id, sizeof id);
        if (!*found)
            *found = xcalloc(1, sizeof(bool));
    }
}

bool firmware_visit_units(const struct elf_file *file, descriptor_visitor *visit, void *context,
                          struct error *error) {
    struct search search = {.file = file, .visit = visit, .context = context};
    ARRAY_EACH (section, &file->sections)
        if (equal(section->name, FIRMWARE_ID_SECTION))
            list_ids(&search, section);
    bool ok = true;
    ARRAY_EACH (section, &file->sections)
        if (ok && search.found.count && section->flags & SHF_ALLOC && section->body.size)
            ok = search_section(&search, section, error);
    ARRAY_EACH (entry, &search.found)
        if (ok && !*(bool *)entry->value)
            ok = fail(error, STATUS_DATA,
                      "%s lacks the descriptor of an instrumented unit\n"
                      "its linker script must keep " FIRMWARE_DESCRIPTOR_SECTION,
                      file->whole.name);
    map_free(&search.found, free);
    return ok;
}

static bool defines_unit_symbol(const struct elf_file *file, size_t table) {
    Elf_Data *data = elf_getdata(elf_getscn(file->handle, table), NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name =
            elf_strptr(file->handle, file->sections.items[table].link, symbol.st_name);
        if (name && symbol.st_shndx != SHN_UNDEF && equal(name, FIRMWARE_UNIT_SYMBOL))
            return true;
    }
    return false;
}

bool firmware_was_given_units(const struct elf_file *file) {
    for (size_t i = 0; i < file->sections.count; i++)
        if (file->sections.items[i].type == SHT_SYMTAB && defines_unit_symbol(file, i))
            return true;
    return false;
}

struct strays {
    const struct elf_file *file;
    uint64_t distance;
};

static void measure(struct strays *strays, const struct unit_descriptor *unit, int64_t position) {
    uint64_t constants, variable;
    if (!elf_load_address(strays->file, unit->position, &constants) ||
        !elf_load_address(strays->file, firmware_address(strays->file, position), &variable))
        return;
    uint64_t distance = variable > constants ? variable - constants : constants - variable;
    if (distance > STRAY_DISTANCE && distance > strays->distance)
        strays->distance = distance;
}

static bool measure_unit(const struct unit_descriptor *unit, void *strays, struct error *error) {
    (void)error;
    measure(strays, unit, firmware_unit_stamp(unit));
    struct live_range block;
    for (size_t i = 0; firmware_unit_block(unit, i, &block); i++)
        measure(strays, unit, block.position);
    return true;
}

static bool measure_file(const struct elf_file *file, void *context, struct error *error) {
    struct strays *strays = context;
    strays->file = file;
    return firmware_visit_units(file, measure_unit, strays, error);
}

uint64_t firmware_stray_distance(const char *path) {
    struct strays strays = {0};
    elf_visit(path, measure_file, &strays, NULL);
    return strays.distance;
}

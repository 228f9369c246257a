// Writes the journal that profctl_stream would have sent: the descriptors come from the image, and
// the blocks that they point to from the dumps.
//
// Descriptors keep their distances, since their pointers are relative. Where the image has other
// constants between them, the journal has zeros.
#include "cli/collect/memory_dump.h"

#include "cli/base/file.h"
#include "cli/elf/firmware_image.h"
#include "cli/store/derived_file.h"
#include "cli/store/imported.h"
#include "format/slot.h"
#include "select/path.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

struct bank {
    char *path;
    struct window bytes;
    uint64_t address;
};

struct placed_unit {
    int64_t position;
    uint8_t *bytes;
    size_t size;
};

struct dump {
    ARRAY(struct bank) banks;
    const struct elf_file *image;
    ARRAY(struct placed_unit) units;
    ARRAY(struct live_range) blocks;
    struct buffer live; // the blocks' contents, in order
    struct buffer journal;
};

static bool open_bank(const char *text, struct dump *dump, struct error *error) {
    const char *at = strrchr(text, '@');
    char *end = NULL;
    errno = 0;
    uint64_t address = at && isdigit((unsigned char)at[1]) ? strtoull(at + 1, &end, 0) : 0;
    if (!end || *end || errno || at == text)
        return fail(error, STATUS_USAGE,
                    "--memory takes FILE@ADDRESS, such as ram.bin@0x20000000, not '%s'", text);
    struct bank *bank = ARRAY_ADD(&dump->banks, {xstrndup(text, at - text), {.fd = -1}, address});
    return window_open(&bank->bytes, bank->path, error);
}

static const struct bank *find_bank(const struct dump *dump, struct live_range range,
                                    uint64_t *offset, struct error *error) {
    uint64_t address = firmware_address(dump->image, range.position);
    ARRAY_EACH (bank, &dump->banks) {
        *offset = address - bank->address;
        if (address >= bank->address && window_holds(bank->bytes, *offset, range.size))
            return bank;
    }
    error_set(error, STATUS_DATA,
              "no --memory holds the %" PRIu32 " bytes at %#" PRIx64 ", where %s has its results\n"
              "dump all of .data and .bss, and give the address at which the dump starts",
              range.size, address, dump->image->whole.name);
    return NULL;
}

static bool check_stamp(const struct dump *dump, const struct unit_descriptor *unit,
                        struct error *error) {
    uint8_t bytes[sizeof(struct firmware_stamp)];
    struct live_range stamp = {firmware_unit_stamp(unit), sizeof bytes}, guard = {0};
    uint64_t offset;
    const struct bank *bank = find_bank(dump, stamp, &offset, error);
    if (!bank || !window_read(bank->bytes, offset, bytes, sizeof bytes, error))
        return false;
    struct cursor in = cursor_over((struct span){bytes, sizeof bytes});
    in.big_endian = unit->big_endian;
    uint32_t id = cursor_u32(&in);
    uint32_t target =
        (uint32_t)stamp.position + offsetof(struct firmware_stamp, guard) + cursor_u32(&in);
    return (id == (uint32_t)unit->id && firmware_unit_block(unit, 0, &guard) &&
            target == (uint32_t)guard.position) ||
           fail(error, STATUS_DATA,
                "%s holds memory that %s never initialised\n"
                "the target ran another image or did not get to copy its .data, or the file is "
                "not raw bytes from %#" PRIx64 " on",
                bank->path, dump->image->whole.name, bank->address);
}

static bool add_block(struct dump *dump, struct live_range block, struct error *error) {
    uint64_t offset;
    const struct bank *bank = find_bank(dump, block, &offset, error);
    if (!bank)
        return false;
    uint8_t *bytes = xmalloc(block.size);
    bool ok = window_read(bank->bytes, offset, bytes, block.size, error);
    buffer_add(&dump->live, bytes, ok ? block.size : 0);
    ARRAY_ADD(&dump->blocks, block);
    free(bytes);
    return ok;
}

static bool add_unit(const struct unit_descriptor *unit, void *context, struct error *error) {
    struct dump *dump = context;
    size_t size = unit->bytes.size;
    ARRAY_ADD(&dump->units, {unit->position, xmemdup(unit->bytes.data, size, size), size});
    bool ok = check_stamp(dump, unit, error);
    struct live_range block;
    for (size_t i = 0; ok && firmware_unit_block(unit, i, &block); i++)
        ok = add_block(dump, block, error);
    return ok;
}

struct journal_sink {
    struct sink sink;
    struct buffer *out;
    uint32_t checksum;
};

static void append(struct sink *sink, const void *data, size_t size) {
    struct journal_sink *journal = (struct journal_sink *)sink;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = data ? ((const uint8_t *)data)[i] : 0;
        buffer_add_byte(journal->out, byte);
        journal->checksum = firmware_checksum(journal->checksum, byte);
    }
}

static void sink_numbers(struct sink *sink, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        sink_u64(sink, numbers[i]);
}

static void write_journal(struct dump *dump, uint64_t units_size, const char *path) {
    uint64_t start = dump->units.count ? dump->units.items[0].position : 0;
    uint64_t regions = sizeof(struct slot_header) + sizeof(struct slot_state);
    uint64_t regions_size = dump->blocks.count * sizeof(struct slot_region);
    uint64_t units = regions + regions_size, live = units + units_size;
    uint64_t name = live + dump->live.size, size = name + strlen(path) + sizeof(uint32_t);
    struct journal_sink journal = {{.write = append}, &dump->journal, 0};
    struct sink *sink = &journal.sink;
    sink_set_big_endian(sink, dump->image->big_endian);

    sink_bytes(sink, SLOT_MAGIC, strlen(SLOT_MAGIC));
    sink_u32(sink, SLOT_VERSION);
    sink_u32(sink, SLOT_FAMILY_FIRMWARE);
    const uint64_t header[] = {0,       0,
                               size,    sizeof(struct slot_header),
                               regions, regions_size,
                               units,   units_size,
                               0,       0,
                               name,    strlen(path),
                               0,       0};
    sink_numbers(sink, header, LENGTH(header));
    const uint64_t one_unfinished_run[] = {0, 0, 0, 0, 1, 0, 0, size};
    sink_numbers(sink, one_unfinished_run, LENGTH(one_unfinished_run));

    ARRAY_EACH (block, &dump->blocks) {
        sink_numbers(sink, (uint64_t[]){(uint64_t)block->position - start, live, block->size}, 3);
        live += block->size;
    }
    ARRAY_EACH (unit, &dump->units) {
        sink_bytes(sink, NULL, units + ((uint64_t)unit->position - start) - sink->size);
        sink_bytes(sink, unit->bytes, unit->size);
    }
    sink_bytes(sink, dump->live.data, dump->live.size);
    sink_bytes(sink, path, strlen(path));
    sink_u32(sink, journal.checksum);
}

static int compare_units(const void *a, const void *b) {
    const struct placed_unit *left = a, *right = b;
    return ORDER(left->position, right->position);
}

// From the start of the first descriptor to the end of the last; UINT64_MAX if two overlap.
static uint64_t span_of_units(struct dump *dump) {
    ARRAY_SORT(&dump->units, compare_units);
    uint64_t size = 0;
    ARRAY_EACH (unit, &dump->units) {
        uint64_t offset = (uint64_t)unit->position - (uint64_t)dump->units.items[0].position;
        size = offset < size || offset > UINT32_MAX ? UINT64_MAX : offset + unit->size;
    }
    return size;
}

static bool read_image(const struct elf_file *image, void *context, struct error *error) {
    struct dump *dump = context;
    if (image->type != ET_EXEC && image->type != ET_DYN)
        return true;
    dump->image = image;
    if (!firmware_visit_units(image, add_unit, dump, error))
        return false;
    if (!dump->units.count && firmware_was_given_units(image))
        return fail(error, STATUS_DATA,
                    "%s has instrumented units, but lacks the list of them\n"
                    "its linker script must not discard " FIRMWARE_ID_SECTION,
                    image->whole.name);
    uint64_t size = span_of_units(dump);
    if (size > DESCRIPTOR_SIZE_LIMIT)
        return fail(error, STATUS_DATA,
                    "the descriptors of %s overlap, or lie more than %d MiB apart\n"
                    "gather them with 'INCLUDE profctl.ld' in its linker script",
                    image->whole.name, DESCRIPTOR_SIZE_LIMIT >> 20);
    char *path = path_canonical(image->whole.name, NULL);
    write_journal(dump, size, path);
    free(path);
    return true;
}

static void dump_free(struct dump *dump) {
    ARRAY_EACH (bank, &dump->banks) {
        window_close(&bank->bytes);
        free(bank->path);
    }
    ARRAY_EACH (unit, &dump->units)
        free(unit->bytes);
    ARRAY_FREE(&dump->banks);
    ARRAY_FREE(&dump->units);
    ARRAY_FREE(&dump->blocks);
    buffer_free(&dump->live);
    buffer_free(&dump->journal);
}

// A change that selects no code leaves an image with no counters, and that is no failure.
bool memory_dump_import(const char *dir, const char *image, const struct strings *dumps,
                        struct error *error) {
    struct dump dump = {0};
    bool ok = true;
    ARRAY_EACH (text, dumps)
        ok = ok && open_bank(*text, &dump, error);
    ok = ok && elf_visit(image, read_image, &dump, error) &&
         (dump.image || fail(error, STATUS_USAGE, "%s is not a linked ELF file", image));
    if (ok && !dump.units.count)
        notify("%s has no counters of profctl's", image);
    if (ok) {
        struct span journal = buffer_span(&dump.journal);
        char *path = imported_slot_path(dir, NULL, hash_bytes(0, journal.data, journal.size), true);
        ok = output_write_bytes(path, journal, error);
        free(path);
    }
    dump_free(&dump);
    return ok;
}

#include "cli/elf/units.h"

#include "cli/elf/firmware_image.h"
#include "format/record.h"

typedef bool record_place_visitor(uint64_t id, struct window place, void *context,
                                  struct error *error);

// Linkers may put zeros between the records of two objects.
static bool walk_records(struct window section, record_place_visitor *visit, void *context,
                         struct error *error) {
    struct stream in;
    stream_start(&in, section, false);
    for (stream_skip_zeros(&in); stream_left(&in) || in.failed; stream_skip_zeros(&in)) {
        uint64_t start = in.position, id;
        uint8_t header[RECORD_HEADER_SIZE];
        stream_read(&in, header, sizeof header);
        size_t size;
        const char *wrong = record_peek((struct span){header, sizeof header}, &size, &id);
        if (in.failed || (!wrong && !window_holds(section, start, size)))
            wrong = "a unit record is truncated";
        if (wrong)
            return fail(error, STATUS_DATA, "%s: %s", section.name, wrong);
        if (!visit(id, window_part(section, start, size), context, error))
            return false;
        stream_skip(&in, size - sizeof header);
    }
    return true;
}

static bool walk_file(const struct elf_file *file, record_place_visitor *visit, void *context,
                      struct error *error) {
    ARRAY_EACH (section, &file->sections)
        if (equal(section->name, RECORD_SECTION) &&
            !walk_records(section->body, visit, context, error))
            return false;
    return true;
}

static bool add_recorded(uint64_t id, struct window place, void *context, struct error *error) {
    (void)place, (void)error;
    struct elf_summary *summary = context;
    ARRAY_ADD(&summary->recorded_units, id);
    return true;
}

static bool add_counted(const struct unit_descriptor *unit, void *context, struct error *error) {
    (void)error;
    struct elf_summary *summary = context;
    ARRAY_ADD(&summary->counted_units, unit->id);
    summary->has_counters = true;
    summary->descriptor_flags |= unit->flags;
    summary->hooked_units += unit->has_hook;
    if (!summary->results_dir && unit->results_dir)
        summary->results_dir = xstrdup(unit->results_dir);
    return true;
}

bool elf_add_to_summary(const struct elf_file *file, struct elf_summary *summary,
                        struct error *error) {
    summary->type = file->type;
    if (!summary->build_id)
        summary->build_id = elf_build_id(file);
    ARRAY_EACH (section, &file->sections)
        if ((equal(section->name, GCOV_DESCRIPTOR_SECTION) ||
             equal(section->name, LLVM_DESCRIPTOR_SECTION)) &&
            !descriptors_visit(section->body, file->big_endian, add_counted, summary, error))
            return false;
    return walk_file(file, add_recorded, summary, error) &&
           firmware_visit_units(file, add_counted, summary, error);
}

static bool summarize_one(const struct elf_file *file, void *summary, struct error *error) {
    return elf_add_to_summary(file, summary, error);
}

bool elf_summarize(const char *path, struct elf_summary *summary, struct error *error) {
    return elf_visit(path, summarize_one, summary, error);
}

void elf_summary_free(struct elf_summary *summary) {
    free(summary->build_id);
    free(summary->results_dir);
    ARRAY_FREE(&summary->recorded_units);
    ARRAY_FREE(&summary->counted_units);
    *summary = (struct elf_summary){0};
}

struct record_reader {
    record_visitor *visit;
    void *context;
};

static bool read_record(uint64_t id, struct window place, void *context, struct error *error) {
    const struct record_reader *reader = context;
    uint8_t *bytes = xmalloc(place.size);
    bool ok = window_read(place, 0, bytes, place.size, error) &&
              reader->visit(id, (struct span){bytes, place.size}, reader->context, error);
    free(bytes);
    return ok;
}

static bool read_records(const struct elf_file *file, void *reader, struct error *error) {
    return walk_file(file, read_record, reader, error);
}

bool elf_file_visit_records(const struct elf_file *file, record_visitor *visit, void *context,
                            struct error *error) {
    return read_records(file, &(struct record_reader){visit, context}, error);
}

bool elf_visit_records(const char *path, record_visitor *visit, void *context,
                       struct error *error) {
    return elf_visit(path, read_records, &(struct record_reader){visit, context}, error);
}

#include "cli/store/records.h"

#include "cli/base/file.h"
#include "cli/elf/units.h"
#include "cli/store/paths.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

static const char record_magic[] = "PCTLUNIT";

struct destination {
    const char *dir;
    struct step *step;
};

static bool has_emitted_function(struct span bytes) {
    struct record record = {0};
    bool found = record_decode(bytes, &record) != NULL; // a report will say what is wrong with it
    for (size_t i = 0; !found && i < record.function_count; i++)
        found = !(record.functions[i].flags & RECORD_FUNCTION_UNUSED);
    record_free(&record);
    return found;
}

static bool store_record(uint64_t id, struct span bytes, void *context, struct error *error) {
    const struct destination *destination = context;
    struct step *step = destination->step;
    ARRAY_ADD(&step->units, id);
    if (step->outcome == STEP_PLAIN && has_emitted_function(bytes))
        step->outcome = STEP_INSTRUMENTED;
    char *path = record_path(destination->dir, id);
    struct stat status;
    bool stored = (stat(path, &status) == 0 && (size_t)status.st_size == bytes.size) ||
                  file_replace(path, bytes, error);
    free(path);
    return stored;
}

// Bitcode holds a record as it is. Its hash tells it from anything else that starts alike.
static bool store_embedded(const char *path, struct destination *destination, struct error *error) {
    struct buffer contents = {0};
    bool stored = file_read(path, RECORD_SIZE_LIMIT, &contents, error);
    const char *end = contents.data + contents.size;
    for (const char *at = contents.data; stored && (at = memmem(at, end - at, record_magic, 8));) {
        struct span bytes = {(const uint8_t *)at, end - at};
        struct record record = {0};
        size_t size = 0;
        uint64_t id = 0;
        bool is_record = !record_peek(bytes, &size, &id) && size <= bytes.size &&
                         !record_decode((struct span){bytes.data, size}, &record);
        record_free(&record);
        stored =
            !is_record || store_record(id, (struct span){bytes.data, size}, destination, error);
        at += is_record ? size : 1;
    }
    buffer_free(&contents);
    return stored;
}

bool is_bitcode_without_records(const char *path) {
    struct buffer contents = {0};
    bool is_plain = file_is_regular(path) && file_read(path, RECORD_SIZE_LIMIT, &contents, NULL) &&
                    after_prefix(contents.data, "BC\xc0\xde") &&
                    !memmem(contents.data, contents.size, record_magic, 8);
    buffer_free(&contents);
    return is_plain;
}

bool records_store(const char *dir, const char *path, struct step *step, struct error *error) {
    struct destination destination = {dir, step};
    struct window file;
    if (!window_open(&file, path, error))
        return false;
    bool is_elf = elf_container_of(file) != ELF_NONE;
    window_close(&file);
    return is_elf ? elf_visit_records(path, store_record, &destination, error)
                  : store_embedded(path, &destination, error);
}

bool records_list(const char *dir, struct unit_ids *ids, struct error *error) {
    char *folder = store_path(dir, STORE_UNITS);
    struct strings names = {0};
    bool ok = directory_list(folder, &names, error);
    ARRAY_EACH (name, &names) {
        char *rest;
        uint64_t id = strtoull(*name, &rest, 16);
        if (equal(rest, RECORD_SUFFIX))
            ARRAY_ADD(ids, id);
    }
    strings_free(&names);
    free(folder);
    return ok;
}

char *record_path(const char *dir, uint64_t id) {
    return store_path_in(dir, STORE_UNITS, "%016" PRIx64 RECORD_SUFFIX, id);
}

const char *record_decode_unit(uint64_t id, const char *bytes, size_t size, struct record *record) {
    const char *wrong = record_decode((struct span){(const uint8_t *)bytes, size}, record);
    if (!wrong && record->id != id)
        wrong = "the record of another unit";
    if (wrong)
        record_free(record);
    return wrong;
}

static char *read_record(struct window file, uint64_t id, struct record *record,
                         struct error *error) {
    char *bytes = file.size <= RECORD_SIZE_LIMIT ? xmalloc(file.size) : NULL;
    if (bytes && !window_read(file, 0, bytes, file.size, error)) {
        free(bytes);
        return NULL;
    }
    const char *wrong =
        bytes ? record_decode_unit(id, bytes, file.size, record) : "over the limit of 1 GiB";
    if (!wrong)
        return bytes;
    error_set(error, STATUS_DATA, "%s is %s", file.name, wrong);
    free(bytes);
    return NULL;
}

char *record_load(const char *dir, uint64_t id, size_t *size, struct record *record,
                  struct error *error) {
    char *path = record_path(dir, id), *bytes = NULL;
    struct window file;
    if (window_open(&file, path, error))
        bytes = read_record(file, id, record, error);
    else if (errno == ENOENT || errno == ENOTDIR) // a shard may be a lone profile
        error_clear(error);
    *size = bytes ? file.size : 0;
    window_close(&file);
    free(path);
    return bytes;
}

#include "cli/build/records.h"

#include "cli/base/file.h"
#include "cli/elf/units.h"
#include "format/record.h"

#include <inttypes.h>
#include <sys/stat.h>

struct destination {
    const char *dir;
    struct step *step;
};

static bool store_record(uint64_t id, struct span bytes, void *context, struct error *error) {
    const struct destination *destination = context;
    ARRAY_ADD(&destination->step->units, id);
    char *path = xasprintf("%s/units/%016" PRIx64 ".unit", destination->dir, id);
    struct stat status;
    bool stored = (stat(path, &status) == 0 && (size_t)status.st_size == bytes.size) ||
                  file_replace(path, bytes, error);
    free(path);
    return stored;
}

bool records_store_from_file(const char *dir, const char *path, struct step *step,
                             struct error *error) {
    return elf_visit_records(path, store_record, &(struct destination){dir, step}, error);
}

bool records_store(const char *dir, struct span bytes, struct step *step, struct error *error) {
    struct cursor cursor = cursor_over(bytes);
    while (cursor_left(&cursor)) {
        size_t size = 0;
        uint64_t id = 0;
        const char *problem =
            record_peek((struct span){cursor.at, cursor_left(&cursor)}, &size, &id);
        struct span record = cursor_span(&cursor, size);
        if (problem || cursor.failed)
            return fail(error, STATUS_DATA, "the plugin's record of %s is damaged: %s",
                        step->output, problem ? problem : "it is cut short");
        if (!store_record(id, record, &(struct destination){dir, step}, error))
            return false;
    }
    return true;
}

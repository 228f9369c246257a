#include "cli/warm/archives.h"

#include "cli/base/file.h"
#include "cli/elf/units.h"
#include "cli/store/backdate.h"
#include "cli/store/paths.h"
#include "intercept/watch.h"
#include "select/path.h"

#include <sys/stat.h>
#include <unistd.h>

enum { ARCHIVE_LIST_SIZE_LIMIT = 256 << 20 };

static bool backdate_archive(const char *dir, const char *path, struct error *error) {
    struct elf_summary summary = {0};
    bool done = true;
    if (elf_summarize(path, &summary, NULL) && summary.recorded_units.count) {
        struct step step = {.output = xstrdup(path),
                            .outcome = STEP_INSTRUMENTED,
                            .backdate = backdate_create(dir, path, error)};
        step.output_state = output_state(path);
        ARRAY_EACH (id, &summary.recorded_units)
            ARRAY_ADD(&step.units, *id);
        done = step.backdate && step_save(dir, &step, error);
        step_free(&step);
    }
    elf_summary_free(&summary);
    return done;
}

bool archives_backdate(const char *dir, struct error *error) {
    char *list = store_path(dir, STORE_ARCHIVE_LIST), *table = store_path(dir, STORE_WATCH_TABLE);
    struct buffer paths = {0};
    struct stat begun, written;
    bool done = true;
    if (file_is_regular(list) && stat(table, &begun) == 0)
        done = file_read(list, ARCHIVE_LIST_SIZE_LIMIT, &paths, error);
    // One that was only read is older than the build, as is one that has just been backdated.
    for (size_t at = 0; done && at < paths.size; at += strlen(paths.data + at) + 1) {
        char *path = path_canonical(paths.data + at, NULL);
        if (stat(path, &written) == 0 && !is_later(begun.st_mtim, written.st_mtim))
            done = backdate_archive(dir, path, error);
        free(path);
    }
    unlink(list);
    buffer_free(&paths);
    free(table);
    free(list);
    return done;
}

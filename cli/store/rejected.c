#include "cli/store/rejected.h"

#include "cli/base/file.h"
#include "cli/store/derived_file.h"
#include "cli/store/paths.h"
#include "format/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

// No glob for profiles finds a file of this name.
static const char bad_suffix[] = ".bad", reason_suffix[] = ".reason";

enum { REASON_SIZE_LIMIT = 1 << 20 };

bool reject_file(const char *dir, const char *path, const char *reason, bool copy,
                 struct error *error) {
    struct stat status = {0};
    stat(path, &status);
    uint64_t id = hash_word(hash_text(0, path), status.st_size);
    id = hash_word(hash_word(id, status.st_mtim.tv_sec), status.st_mtim.tv_nsec);
    char *kept = store_path_in(dir, STORE_REJECTED, "%.128s-%016" PRIx64 "%s", lbasename(path), id,
                               bad_suffix);
    char *reason_path = concat(kept, reason_suffix, NULL), *line = concat(reason, "\n", NULL);
    // The reason comes first, so that an interruption leaves no file without one.
    bool ok = file_replace(reason_path, (struct span){(uint8_t *)line, strlen(line)}, error);
    if (ok && copy)
        ok = output_copy(path, kept, error);
    else if (ok && rename(path, kept) != 0)
        ok = fail(error, STATUS_DATA, "cannot set %s aside: %s", path, strerror(errno));
    free(line);
    free(reason_path);
    free(kept);
    return ok;
}

static char *describe(const char *kept) {
    char *reason_path = concat(kept, reason_suffix, NULL);
    struct buffer reason = {0};
    struct window file;
    if (!window_open(&file, reason_path, NULL) ||
        !file_read_descriptor(file.fd, reason_path, REASON_SIZE_LIMIT, &reason, NULL) ||
        !reason.size)
        buffer_add_text(&reason, "a profile was damaged\n");
    window_close(&file);
    buffer_printf(&reason, "it was set aside as %s; delete that to accept the loss", kept);
    free(reason_path);
    return buffer_take(&reason);
}

bool rejected_list(const char *dir, struct strings *messages, struct error *error) {
    char *folder = store_path(dir, STORE_REJECTED);
    struct strings names = {0};
    bool ok = directory_list(folder, &names, error);
    ARRAY_EACH (name, &names) {
        char *kept = path_join(folder, *name);
        if (ends_with(kept, bad_suffix))
            strings_adopt(messages, describe(kept));
        free(kept);
    }
    strings_free(&names);
    free(folder);
    return ok;
}

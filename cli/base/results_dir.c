#include "cli/base/results_dir.h"

#include "cli/base/file.h"
#include "format/hash.h"
#include "select/path.h"

#include <unistd.h>

static const char ignore_everything[] = "# Made by profctl.\n*\n";

char *results_dir_path(const struct arguments *arguments) {
    const char *dir = option_value(arguments, "dir");
    if (!dir)
        dir = getenv("PROFCTL_DIR");
    return path_canonical(dir && *dir ? dir : ".profctl", NULL);
}

static bool exists_in(const char *dir, const char *name) {
    char *path = path_join(dir, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

bool results_dir_create(const char *dir, struct error *error) {
    char *path = path_join(dir, ".gitignore");
    struct buffer contents = {0};
    bool has_ignore_file = file_read(path, 1 << 20, &contents, error);
    error_clear(error);
    bool ok = true;
    if (has_ignore_file ? !equal(contents.data, ignore_everything) : exists_in(dir, ".git"))
        ok = fail(error, STATUS_USAGE,
                  "%s holds a project's own files\ngive --dir a directory for results alone", dir);
    else if (!has_ignore_file)
        ok = file_replace(
            path, (struct span){(const uint8_t *)ignore_everything, strlen(ignore_everything)},
            error);
    buffer_free(&contents);
    free(path);
    return ok;
}

bool results_dir_was_made(const char *dir) {
    char *path = path_join(dir, ".gitignore");
    bool ours = file_hash(path) == hash_bytes(0, ignore_everything, strlen(ignore_everything));
    free(path);
    return ours;
}

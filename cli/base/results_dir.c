#include "cli/base/results_dir.h"

#include "cli/base/file.h"
#include "cli/base/window.h"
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

// Never waits, whatever is in the file's place.
static bool read_ignore_file(const char *path, struct buffer *contents) {
    struct window file;
    struct error ignored = {0};
    bool found = window_open(&file, path, &ignored) &&
                 file_read_descriptor(file.fd, path, 1 << 20, contents, &ignored);
    window_close(&file);
    error_clear(&ignored);
    return found;
}

bool results_dir_create(const char *dir, struct error *error) {
    char *path = path_join(dir, ".gitignore");
    struct buffer contents = {0};
    bool has_ignore_file = read_ignore_file(path, &contents);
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
    struct buffer contents = {0};
    bool ours = read_ignore_file(path, &contents) && equal(contents.data, ignore_everything);
    buffer_free(&contents);
    free(path);
    return ours;
}

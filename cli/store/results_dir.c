#include "cli/store/results_dir.h"

#include "cli/base/file.h"
#include "cli/base/window.h"
#include "select/path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static const char ignore_everything[] = "# Made by profctl.\n*\n";

static const char default_name[] = ".profctl";

static const char *given_dir(const struct arguments *arguments) {
    const char *dir = option_value(arguments, "dir");
    if (!dir)
        dir = getenv("PROFCTL_DIR");
    return dir && *dir ? dir : NULL;
}

char *results_dir_path(const struct arguments *arguments) {
    const char *dir = given_dir(arguments);
    return path_canonical(dir ? dir : default_name, NULL);
}

static bool exists_in(const char *dir, const char *name) {
    char *path = path_join(dir, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

// git does not climb into these, so a work tree above one is not ours.
static bool is_ceiling(const char *folder) {
    const char *ceilings = getenv("GIT_CEILING_DIRECTORIES");
    char *all = concat(":", ceilings ? ceilings : "", ":", NULL);
    char *one = concat(":", folder, ":", NULL);
    bool found = strstr(all, one);
    free(one);
    free(all);
    return found;
}

// Returns the nearest directory that is accepted, and the default one at the top of the work tree.
// Either may be NULL.
static char *search_upwards(bool (*accept)(const char *), char **at_top) {
    char *folder = path_canonical(".", NULL), *nearest = NULL;
    *at_top = NULL;
    for (bool more = true; more;) {
        char *candidate = path_canonical(default_name, folder), *parent = path_parent(folder);
        if (!nearest && accept(candidate))
            nearest = xstrdup(candidate);
        if (exists_in(folder, ".git"))
            *at_top = xstrdup(candidate);
        more = !*at_top && !equal(parent, folder) && !is_ceiling(parent);
        free(candidate);
        free(folder);
        folder = parent;
    }
    free(folder);
    return nearest;
}

char *results_dir_find(const struct arguments *arguments) {
    if (given_dir(arguments) || exists_in(".", default_name))
        return results_dir_path(arguments);
    char *at_top, *nearest = search_upwards(results_dir_was_made, &at_top);
    char *dir = nearest && at_top ? xstrdup(nearest) : results_dir_path(arguments);
    free(nearest);
    free(at_top);
    return dir;
}

char *results_dir_for_launcher(const struct arguments *arguments, bool (*has_build)(const char *)) {
    if (given_dir(arguments))
        return results_dir_path(arguments);
    char *at_top, *nearest = search_upwards(has_build, &at_top);
    if (!nearest)
        return at_top ? at_top : results_dir_path(arguments);
    free(at_top);
    return nearest;
}

// Never waits, whatever is in the file's place.
static bool read_ignore_file(const char *path, struct buffer *contents) {
    struct window file;
    bool found = window_open(&file, path, NULL) &&
                 file_read_descriptor(file.fd, path, 1 << 20, contents, NULL);
    window_close(&file);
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

int results_lock(const char *dir) {
    int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

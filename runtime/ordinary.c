#include "runtime/ordinary.h"
#include "runtime/output.h"
#include "runtime/place.h"

char *output_buffer(size_t *size) {
    static char buffer[8192];
    *size = sizeof buffer;
    return buffer;
}

struct update {
    const struct path *path;
    contents_writer *write;
    void *context;
};

// The functions below return -EEXIST if another process holds, has made or has replaced the file.

static int create(const struct update *update) {
    struct output output;
    output_open(&output, update->path);
    update->write(&output.sink, NULL, 0, update->context);
    int error = output_publish(&output, update->path);
    // On a file system with no locks, going on can lose no more than stopping would.
    if (error == -ENOLCK)
        error = output_replace(&output, update->path);
    output_close(&output);
    return error;
}

static int rewrite(const struct update *update, const void *old, size_t old_size) {
    struct output output;
    output_open(&output, update->path);
    if (!update->write(&output.sink, old, old_size, update->context)) {
        output_close(&output);
        output_open(&output, update->path);
        update->write(&output.sink, NULL, 0, update->context);
    }
    int error = output_replace(&output, update->path);
    output_close(&output);
    return error;
}

static int replace(const struct update *update, int old_file) {
    struct stat opened, named;
    if (lock_file(old_file) == -EWOULDBLOCK || file_status(old_file, &opened) ||
        path_status(update->path, &named) || named.st_ino != opened.st_ino)
        return -EEXIST;
    size_t old_size = (size_t)opened.st_size;
    if (!old_size)
        return rewrite(update, NULL, 0);
    void *old = map_memory(NULL, old_size, MAP_PRIVATE, old_file, 0);
    if (!old)
        return -ENOMEM;
    int error = rewrite(update, old, old_size);
    unmap_memory(old, old_size);
    return error;
}

static int try_update(const struct update *update) {
    const dev_t null_device = 0x103;
    struct stat status;
    if (path_status(update->path, &status) == NOT_A_REGULAR_FILE)
        return status.st_rdev == null_device ? 0 : NOT_A_REGULAR_FILE;
    int old_file = open_file(update->path, O_RDWR);
    if (old_file < 0)
        return old_file == -ENOENT ? create(update) : old_file;
    int error = replace(update, old_file);
    close_file(old_file);
    return error;
}

int ordinary_update(const struct path *path, contents_writer *write, void *context, bool loud) {
    if (!is_trusted(path))
        return 0;
    const struct update update = {path, write, context};
    int error;
    for (int left = LOCK_PAUSES; (error = try_update(&update)) == -EEXIST && --left;)
        pause_briefly();
    if (error == -EEXIST)
        error = -EBUSY;
    if (error && loud)
        report_failure(path->text, error, false);
    return error;
}

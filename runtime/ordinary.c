#include "runtime/ordinary.h"
#include "runtime/output.h"
#include "runtime/place.h"
#include "runtime/system.h"

struct path ordinary_path;

// Returns -EEXIST if another process holds or has replaced the file.
static int replace(const struct path *path, int old_file, void *item) {
    void *old = NULL;
    size_t old_size = 0;
    if (old_file >= 0) {
        // On a file system with no locks, going on can lose no more than stopping would.
        if (lock_file(old_file) == -EWOULDBLOCK || file_status(old_file))
            return -EEXIST;
        ino_t opened = last_status.st_ino;
        old_size = (size_t)last_status.st_size;
        if (path_status(path->text) || last_status.st_ino != opened)
            return -EEXIST;
        if (old_size && !(old = map_memory(NULL, old_size, MAP_PRIVATE, old_file, 0)))
            return -ENOMEM;
    }
    for (size_t size = old_size;; size = 0) {
        output_open(path);
        // clang's never asks for a second try, and saying so here saves the loop.
        if (ordinary_contents(&output, old, size, item) || FOR_CLANG)
            break;
        output_close();
    }
    int error = output_publish(path, old_file >= 0);
    output_close();
    if (old)
        unmap_memory(old, old_size);
    return error;
}

static int try_update(const struct path *path, void *item) {
    const dev_t null_device = 0x103;
    if (path_status(path->text) == NOT_A_REGULAR_FILE)
        return last_status.st_rdev == null_device ? 0 : NOT_A_REGULAR_FILE;
    int old_file = open_file(path->text, O_RDWR);
    if (old_file < 0 && old_file != -ENOENT)
        return old_file;
    int error = replace(path, old_file, item);
    if (old_file >= 0)
        close_file(old_file);
    return error;
}

int ordinary_update(void *item, bool loud) {
    const struct path *path = IN_REGISTER(ordinary_path);
    // A setuid program's current directory is not its own choice.
    if (path->text[0] != '/' && getauxval(AT_SECURE))
        return 0;
    int error;
    for (int left = LOCK_PAUSES; (error = try_update(path, item)) == -EEXIST && --left;)
        pause_briefly();
    if (error == -EEXIST)
        error = -EBUSY;
    if (error && loud)
        report_failure(path, error, false);
    return error;
}

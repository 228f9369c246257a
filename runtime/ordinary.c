#include "runtime/ordinary.h"
#include "runtime/output.h"
#include "runtime/system.h"

#include <sys/file.h>

struct path ordinary_path;

// Returns -EEXIST if another process holds or has replaced the file.
static int try_update(int old_file, ordinary_writer *write, const void *item) {
    struct stat opened, named;
    void *old = NULL;
    size_t old_size = 0;
    if (old_file >= 0) {
        // On a file system with no locks, going on can lose no more than stopping would.
        if (system_call(SYS_flock, old_file, LOCK_EX | LOCK_NB) == -EWOULDBLOCK ||
            file_status(old_file, &opened) || path_status(ordinary_path.text, &named) ||
            opened.st_ino != named.st_ino)
            return -EEXIST;
        old_size = (size_t)opened.st_size;
        if (old_size && !(old = map_memory(NULL, old_size, MAP_PRIVATE, old_file, 0)))
            return -ENOMEM;
    }
    output_open(&ordinary_path);
    write(&output, old, old_size, item);
    int error = output_publish(&ordinary_path, old_file >= 0);
    output_close();
    if (old)
        system_call(SYS_munmap, old, old_size);
    return error;
}

int ordinary_update(ordinary_writer *write, const void *item) {
    // A setuid program's current directory is not its own choice.
    if (ordinary_path.text[0] != '/' && getauxval(AT_SECURE))
        return 0;
    for (int attempt = 0; attempt < LOCK_PAUSES; attempt++) {
        struct stat status;
        if (!path_status(ordinary_path.text, &status) && !S_ISREG(status.st_mode)) {
            const dev_t null_device = 0x103;
            return status.st_rdev == null_device ? 0 : NOT_A_REGULAR_FILE;
        }
        int old_file = open_file(ordinary_path.text, O_RDWR);
        if (old_file < 0 && old_file != -ENOENT)
            return old_file;
        int error = try_update(old_file, write, item);
        if (old_file >= 0)
            close_file(old_file);
        if (error != -EEXIST)
            return error;
        pause_briefly();
    }
    return -EBUSY;
}

#include "runtime/new_file.h"
#include "format/slot.h"

// Returns why the last directory could not be made, or 0.
static int make_parents(char *path) {
    int error = -ENOENT;
    for (char *at = path + 1; *at; at++) {
        if (*at != '/')
            continue;
        *at = 0;
        int made = (int)system_call(SYS_mkdirat, AT_FDCWD, path, 0777);
        *at = '/';
        // A directory above that could not be made says more than "No such file".
        if (made != -ENOENT)
            error = made == -EEXIST ? 0 : made;
    }
    return error;
}

static int create(struct path *path) {
    const int flags = O_RDWR | O_CREAT | O_EXCL;
    int descriptor = open_file(path, flags);
    if (descriptor != -ENOENT)
        return descriptor;
    int error = make_parents(path->text);
    return error ? error : open_file(path, flags);
}

void new_file_open(struct new_file *file, const struct path *path) {
    // The name is short and new, since the file's own may be as long as names can be.
    path_init_copy(&file->temporary, path, path_folder_size(path));
    path_add_hex(&file->temporary, random_id(), 16);
    path_add(&file->temporary, SLOT_TEMPORARY_SUFFIX);
    file->descriptor = path->error ? path->error : create(&file->temporary);
    file->error = file->descriptor < 0 ? file->descriptor : 0;
    file->was_renamed = false;
    quiet_begin(&file->quiet);
}

void new_file_write(struct new_file *file, const void *data, size_t size) {
    if (!file->error)
        file->error = write_all(file->descriptor, data, size);
}

int new_file_replace(struct new_file *file, const struct path *path) {
    if (file->error || path->error)
        return file->error ? file->error : path->error;
    // Every kernel has the older call, except on the architectures that came after it.
#ifdef SYS_renameat
    const long call = SYS_renameat;
#else
    const long call = SYS_renameat2;
#endif
    int error = (int)system_call(call, AT_FDCWD, file->temporary.text, AT_FDCWD, path->text, 0);
    file->was_renamed = !error;
    return error;
}

void new_file_close(struct new_file *file) {
    quiet_end(&file->quiet, file->error);
    close_file(file->descriptor);
    if (file->descriptor >= 0 && !file->was_renamed)
        remove_file(&file->temporary);
    path_release(&file->temporary);
}

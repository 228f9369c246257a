#include "runtime/output.h"
#include "format/slot.h"
#include "runtime/system.h"

#include <signal.h>

struct sink output;
static struct {
    int file, error;
    size_t used;
    struct path temporary;
    char buffer[1 << 16];
} current;

int write_quietly(int file, const void *data, size_t size) {
    unsigned long signals[8 / sizeof(long)] = {1UL << (SIGPIPE - 1) | 1UL << (SIGXFSZ - 1)};
    unsigned long saved[8 / sizeof(long)];
    long blocked = system_call(SYS_rt_sigprocmask, SIG_BLOCK, signals, saved, sizeof signals);
    long written = 0;
    while (size && (written = system_call(SYS_write, file, data, size)) > 0) {
        data = (const char *)data + written;
        size -= (size_t)written;
    }
    if (written == -EPIPE || written == -EFBIG) {
        const long no_wait[2] = {0, 0};
        system_call(SYS_rt_sigtimedwait, signals, NULL, no_wait, sizeof signals);
    }
    if (blocked == 0)
        system_call(SYS_rt_sigprocmask, SIG_SETMASK, saved, NULL, sizeof signals);
    return !size ? 0 : written ? (int)written : -EIO;
}

int output_flush(void) {
    if (!current.error)
        current.error = write_quietly(current.file, current.buffer, current.used);
    current.used = 0;
    return current.error;
}

static void buffer_bytes(struct sink *sink, const void *data, size_t size) {
    (void)sink;
    for (size_t i = 0; i < size;) {
        if (current.used > sizeof current.buffer - 8)
            output_flush();
        char *to = current.buffer + current.used;
        size_t step = data && size - i >= 8 ? 8 : 1;
        if (step == 8)
            __builtin_memcpy(to, (const char *)data + i, 8);
        else
            *to = data ? ((const char *)data)[i] : 0;
        current.used += step;
        i += step;
    }
}

// Returns why a directory could not be made, or else `error`.
static int make_parents(char *path, int error) {
    for (char *at = path + 1; *at; at++) {
        if (*at != '/')
            continue;
        *at = 0;
        int made = (int)system_call(SYS_mkdirat, AT_FDCWD, path, 0777);
        *at = '/';
        if (made == 0 || made == -EEXIST)
            error = 0;
        else if (made != -ENOENT)
            error = made;
    }
    return error;
}

int output_open(const struct path *path) {
    // The name is short and new, since the file's own may be as long as names can be.
    struct path *name = &current.temporary;
    path_set(name, path->text);
    while (name->size && name->text[name->size - 1] != '/')
        name->size--;
    path_add_hex(name, random_id());
    path_add(name, SLOT_TEMPORARY_SUFFIX);
    const int flags = O_RDWR | O_CREAT | O_EXCL;
    int file = open_file(name->text, flags);
    if (file == -ENOENT && !(file = make_parents(name->text, file)))
        file = open_file(name->text, flags);
    current.file = file;
    current.error = file < 0 ? file : 0;
    current.used = 0;
    output.write = buffer_bytes;
    output.size = 0;
    return file;
}

int output_publish(const struct path *path, bool replace) {
    const char *from = current.temporary.text;
    int error = output_flush();
    if (error)
        return error;
    if (!replace) {
        error = (int)system_call(SYS_linkat, AT_FDCWD, from, AT_FDCWD, path->text, 0);
        // Some file systems have no hard links.
        if (error != -EPERM && error != -EOPNOTSUPP)
            return error;
    }
    const int no_replace = 1; // RENAME_NOREPLACE
    return (int)system_call(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, path->text,
                            replace ? 0 : no_replace);
}

void output_close(void) {
    if (current.file >= 0) {
        close_file(current.file);
        remove_file(current.temporary.text);
    }
}

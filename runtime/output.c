#include "runtime/output.h"
#include "format/slot.h"
#include "runtime/quiet.h"

struct sink output;
static struct output_file {
    int file, error;
    unsigned used;
    struct path temporary;
    char buffer[1 << 16];
} the_file;

int write_quietly(int file, const void *data, size_t size) {
    unsigned long saved[SIGNAL_WORDS];
    bool began = quiet_begin(saved);
    long written = 0;
    while (size && (written = system_call(SYS_write, file, data, size)) > 0) {
        data = (const char *)data + written;
        size -= (size_t)written;
    }
    quiet_end(began, saved, written);
    return !size ? 0 : written ? (int)written : -EIO;
}

// Returns the first error since output_open.
OUT_OF_LINE static int flush(void) {
    struct output_file *current = IN_REGISTER(the_file);
    if (!current->error)
        current->error = write_quietly(current->file, current->buffer, current->used);
    current->used = 0;
    return current->error;
}

static void buffer_bytes(struct sink *sink, const void *data, size_t size) {
    (void)sink;
    struct output_file *current = IN_REGISTER(the_file);
    for (const char *from = data; size;) {
        if (current->used > sizeof current->buffer - 8)
            flush();
        char *to = current->buffer + current->used;
        unsigned step = size >= 8 ? 8 : 1;
        // Bytes past the step are overwritten, or never used.
        __builtin_memset(to, 0, 8);
        if (from) {
            *to = *from;
            if (step == 8)
                __builtin_memcpy(to, from, 8);
            from += step;
        }
        current->used += step;
        size -= step;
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
        if (made != -ENOENT)
            error = made == -EEXIST ? 0 : made;
    }
    return error;
}

int output_open(const struct path *path) {
    struct output_file *current = IN_REGISTER(the_file);
    // The name is short and new, since the file's own may be as long as names can be.
    struct path *name = &current->temporary;
    path_set(name, path->text);
    while (name->size && name->text[name->size - 1] != '/')
        name->size--;
    path_add_hex(name, random_id(), 16);
    path_add(name, SLOT_TEMPORARY_SUFFIX);
    const int flags = O_RDWR | O_CREAT | O_EXCL;
    int file = open_file(name->text, flags);
    if (file == -ENOENT && !(file = make_parents(name->text, file)))
        file = open_file(name->text, flags);
    current->file = file;
    current->error = file < 0 ? file : 0;
    current->used = 0;
    output.write = buffer_bytes;
    output.size = 0;
    return file;
}

OUT_OF_LINE static int give_name(long call, const struct path *path, int flags) {
    return (int)system_call(call, AT_FDCWD, the_file.temporary.text, AT_FDCWD, path->text, flags);
}

int output_publish(const struct path *path, bool replace) {
    int error = flush();
    if (error)
        return error;
    if (!replace) {
        error = give_name(SYS_linkat, path, 0);
        // Some file systems have no hard links.
        if (error != -EPERM && error != -EOPNOTSUPP)
            return error;
    }
    const int no_replace = 1; // RENAME_NOREPLACE
    return give_name(SYS_renameat2, path, replace ? 0 : no_replace);
}

void output_close(void) {
    if (the_file.file >= 0) {
        close_file(the_file.file);
        remove_file(the_file.temporary.text);
    }
}

#include "runtime/path.h"
#include "runtime/system.h"

#include <fcntl.h>

static size_t capacity(const struct path *path) {
    return path->text == path->room ? PATH_ROOM : LONGEST_PATH;
}

// Moves the text out of the room. On failure it sets the path's error.
static bool grow(struct path *path) {
    if (path->text != path->room) {
        path->error = -ENAMETOOLONG;
        return false;
    }
    char *text = map_memory(NULL, LONGEST_PATH, MAP_PRIVATE, -1, 0);
    if (!text) {
        path->error = -ENOMEM;
        return false;
    }
    for (size_t i = 0; i < path->size; i++)
        text[i] = path->room[i];
    path->text = text;
    return true;
}

void path_init(struct path *path) {
    path->text = path->room;
    path->error = 0;
    path_cut(path, 0);
}

void path_release(struct path *path) {
    char *text = path->text;
    path_init(path);
    if (text && text != path->room)
        unmap_memory(text, LONGEST_PATH);
}

void path_cut(struct path *path, size_t size) {
    path->size = size;
    path->text[size] = 0;
}

size_t path_folder_size(const struct path *path) {
    size_t size = path->size;
    while (size && path->text[size - 1] != '/')
        size--;
    return size;
}

void path_add_byte(struct path *path, char byte) {
    if (path->error || (path->size + 1 == capacity(path) && !grow(path)))
        return;
    path->text[path->size++] = byte;
    path->text[path->size] = 0;
}

void path_add_start(struct path *path, const char *text, size_t size) {
    for (size_t i = 0; i < size && text[i]; i++)
        path_add_byte(path, text[i]);
}

void path_add(struct path *path, const char *text) {
    path_add_start(path, text, SIZE_MAX);
}

void path_add_hex(struct path *path, uint64_t number, unsigned digits) {
    while (digits--)
        path_add_byte(path, "0123456789abcdef"[number >> 4 * digits & 15]);
}

void path_init_copy(struct path *path, const struct path *original, size_t size) {
    path_init(path);
    path_add_start(path, original->text, size);
    if (size == original->size && original->error)
        path->error = original->error;
}

void path_init_absolute(struct path *path, const char *text) {
    path_init(path);
    if (*text != '/') {
        long size; // with the NUL
        do
            size = system_call(SYS_getcwd, path->text, capacity(path));
        while (size == -ERANGE && grow(path));
        if (size > 0) {
            path->size = (size_t)size - 1;
            path_add_byte(path, '/');
        }
    }
    path_add(path, text);
}

void path_init_link(struct path *path, const char *link) {
    path_init(path);
    long size;
    do
        size = system_call(SYS_readlinkat, AT_FDCWD, link, path->text, capacity(path));
    while (size == (long)capacity(path) && grow(path));
    path_cut(path, size < 0 || path->error ? 0 : (size_t)size);
}

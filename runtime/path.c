#include "runtime/path.h"
#include "runtime/system.h"

OUT_OF_LINE void path_add_byte(struct path *path, char byte) {
    char *end = path->text + path->size;
    if (path->size < PATH_LIMIT) {
        path->size++;
        *end++ = byte;
    }
    *end = 0;
}

OUT_OF_LINE void path_add(struct path *path, const char *text) {
    while (*text)
        path_add_byte(path, *text++);
}

void path_set(struct path *path, const char *text) {
    path->size = 0;
    path->text[0] = 0;
    path_add(path, text);
}

void path_add_decimal(struct path *path, unsigned number) {
    if (number > 9)
        path_add_decimal(path, number / 10);
    path_add_byte(path, (char)('0' + number % 10));
}

void path_add_hex(struct path *path, uint64_t number, unsigned digits) {
    while (digits--) {
        unsigned digit = number >> 4 * digits & 15;
        path_add_byte(path, (char)(digit + (digit > 9 ? 'a' - 10 : '0')));
    }
}

void path_set_absolute(struct path *path, const char *text) {
    path->size = 0;
    long size = *text == '/' ? 0 : system_call(SYS_getcwd, path->text, (size_t)PATH_LIMIT);
    if (size > 0) {
        path->size = (unsigned)size - 1;
        path_add_byte(path, '/');
    }
    path_add(path, text);
}

#include "select/path.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *join(const char *directory, const char *name, size_t name_length) {
    char *joined;
    const char *separator = strcmp(directory, "/") == 0 ? "" : "/";
    if (asprintf(&joined, "%s%s%.*s", directory, separator, (int)name_length, name) < 0)
        abort();
    return joined;
}

// Resolves one component at a time, so that the parts that exist still have their links followed.
static char *resolve_missing(const char *absolute) {
    char *resolved = join("/", "", 0);
    for (const char *name = absolute; *(name += strspn(name, "/"));) {
        size_t length = strcspn(name, "/");
        if (length == 2 && name[0] == '.' && name[1] == '.') {
            char *slash = strrchr(resolved, '/');
            slash[slash == resolved] = 0;
        } else if (length != 1 || name[0] != '.') {
            char *longer = join(resolved, name, length);
            free(resolved);
            resolved = realpath(longer, NULL);
            if (resolved)
                free(longer);
            else
                resolved = longer;
        }
        name += length;
    }
    return resolved;
}

char *path_canonical(const char *path, const char *base) {
    char *start = path[0] == '/' ? NULL : realpath(base ? base : ".", NULL);
    char *absolute = join(start ? start : base && path[0] != '/' ? base : "/", path, strlen(path));
    char *resolved = realpath(absolute, NULL);
    if (!resolved)
        resolved = resolve_missing(absolute);
    free(absolute);
    free(start);
    return resolved;
}

// Whether the names of `path` from `name` on are neither links, nor empty, "." or "..".
static bool is_resolved(char *path, char *name) {
    for (bool exists = true;; name++) {
        size_t length = strcspn(name, "/");
        if (length <= 2 && strspn(name, ".") == length)
            return false;
        name += length;
        char separator = *name, target;
        *name = 0;
        bool is_link = exists && readlink(path, &target, 1) >= 0;
        exists = exists && errno == EINVAL;
        *name = separator;
        if (is_link || !separator)
            return !is_link;
    }
}

char *path_canonical_from(const char *path, const char *root) {
    const char *below = path[0] == '/' ? path_below(path, root) : path;
    char *joined = below ? join(root, below, strlen(below)) : NULL;
    if (joined && is_resolved(joined, joined + strlen(joined) - strlen(below)))
        return joined;
    free(joined);
    return path_canonical(path, root);
}

const char *path_below(const char *path, const char *root) {
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(path, root, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

#include "cli/base/tree.h"

#include "cli/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool directory_has(const char *directory, const char *name) {
    char *path = path_join(directory, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

// False for anything else, such as a pipe or a dangling link.
static bool classify(const char *path, unsigned char type, enum tree_entry *entry) {
    struct stat status;
    if (type == DT_UNKNOWN && lstat(path, &status) == 0)
        type = IFTODT(status.st_mode);
    *entry = type == DT_DIR ? TREE_DIRECTORY : TREE_FILE;
    if (type != DT_LNK)
        return type == DT_DIR || type == DT_REG;
    *entry = TREE_LINK_TO_FILE;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// Returns the cause of a failure, or 0.
static int list_one(const char *path, tree_filter *filter, const void *context,
                    struct strings *files, struct strings *directories) {
    DIR *directory = opendir(path);
    if (!directory)
        return errno == ENOENT ? 0 : errno;
    for (struct dirent *found; errno = 0, found = readdir(directory);) {
        if (equal(found->d_name, ".") || equal(found->d_name, ".."))
            continue;
        char *below = path_join(path, found->d_name);
        enum tree_entry entry;
        if (classify(below, found->d_type, &entry) && (!filter || filter(below, entry, context)))
            strings_adopt(entry == TREE_DIRECTORY ? directories : files, below);
        else
            free(below);
    }
    int cause = errno;
    closedir(directory);
    return cause;
}

bool tree_list(const char *directory, tree_filter *filter, const void *context,
               struct strings *paths, struct error *error) {
    struct strings directories = {0};
    strings_add(&directories, directory);
    bool ok = true;
    for (size_t i = 0; i < directories.count; i++) {
        int cause = list_one(directories.items[i], filter, context, paths, &directories);
        if (cause)
            ok = fail(error, STATUS_DATA, "cannot list %s: %s", directories.items[i],
                      strerror(cause));
    }
    strings_free(&directories);
    return ok;
}

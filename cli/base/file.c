#include "cli/base/file.h"

#include "cli/base/window.h"
#include "format/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_on(struct error *error, const char *action, const char *path) {
    int cause = errno;
    error_set(error, STATUS_DATA, "cannot %s %s: %s", action, path, strerror(cause));
    errno = cause;
    return false;
}

char *path_join(const char *directory, const char *name) {
    if (name[0] == '/')
        return xstrdup(name);
    return concat(directory, ends_with(directory, "/") ? "" : "/", name, NULL);
}

char *path_parent(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? xstrndup(path, slash == path ? 1 : slash - path) : xstrdup(".");
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_read_descriptor(int fd, const char *name, size_t limit, struct buffer *out,
                          struct error *error) {
    struct stat status;
    bool too_large =
        fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit;
    buffer_add(out, "", 0);
    for (size_t total = 0; !too_large;) {
        char block[65536];
        ssize_t size = read(fd, block, sizeof block);
        if (size == 0)
            return true;
        if (size < 0 && errno == EINTR)
            continue;
        if (size < 0)
            return fail_on(error, "read", name);
        buffer_add(out, block, size);
        total += size;
        too_large = total > limit;
    }
    error_set(error, STATUS_DATA, "%s is larger than the limit of %zu MiB", name, limit >> 20);
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, struct buffer *out, struct error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_on(error, "read", path);
    bool ok = file_read_descriptor(fd, path, limit, out, error);
    close(fd);
    return ok;
}

uint64_t file_hash(const char *path) {
    struct buffer contents = {0};
    bool readable = file_read(path, 1U << 30, &contents, NULL);
    uint64_t hash = readable ? hash_bytes(0, contents.data, contents.size) : 0;
    buffer_free(&contents);
    return hash;
}

uint64_t hash_of_large_file(const char *path) {
    struct window file;
    uint8_t block[1 << 14];
    uint64_t hash = 0;
    bool ok = window_open(&file, path, NULL);
    for (uint64_t at = 0; ok && at < file.size; at += sizeof block) {
        size_t size = window_part(file, at, sizeof block).size;
        ok = window_read(file, at, block, size, NULL);
        hash = ok ? hash_bytes(hash, block, size) : hash;
    }
    window_close(&file);
    return hash;
}

bool new_file_open(struct new_file *file, const char *path, struct error *error) {
    char *directory = path_parent(path);
    *file = (struct new_file){.fd = -1, .path = xstrdup(path)};
    bool ok = directory_make(directory, error);
    for (unsigned attempt = 0; ok && file->fd < 0; attempt++) {
        free(file->temporary);
        file->temporary = xasprintf("%s/.profctl-%d-%u.tmp", directory, gettid(), attempt);
        file->fd = open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->fd < 0 && errno != EEXIST)
            ok = fail_on(error, "write", path);
    }
    free(directory);
    if (!ok)
        new_file_discard(file);
    return ok;
}

bool new_file_write(struct new_file *file, const void *data, size_t size, struct error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->fd, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return fail_on(error, "write", file->path);
        done += written < 0 ? 0 : written;
    }
    return true;
}

bool new_file_commit(struct new_file *file, struct error *error) {
    bool ok = close(file->fd) == 0 && rename(file->temporary, file->path) == 0;
    if (!ok) {
        fail_on(error, "write", file->path);
        unlink(file->temporary);
    }
    file->fd = -1;
    new_file_discard(file);
    return ok;
}

void new_file_discard(struct new_file *file) {
    if (file->fd >= 0) {
        close(file->fd);
        unlink(file->temporary);
    }
    free(file->path);
    free(file->temporary);
    *file = (struct new_file){.fd = -1};
}

bool file_replace(const char *path, struct span contents, struct error *error) {
    struct new_file file;
    if (!new_file_open(&file, path, error))
        return false;
    if (new_file_write(&file, contents.data, contents.size, error))
        return new_file_commit(&file, error);
    new_file_discard(&file);
    return false;
}

bool directory_make(const char *path, struct error *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        errno = ENOTDIR;
        return S_ISDIR(status.st_mode) || fail_on(error, "make the directory", path);
    }
    char *parent = path_parent(path);
    bool ok = equal(parent, path) || directory_make(parent, error);
    free(parent);
    if (ok && mkdir(path, 0777) != 0 && errno != EEXIST)
        return fail_on(error, "make the directory", path);
    return ok;
}

bool directory_list(const char *path, struct strings *names, struct error *error) {
    DIR *directory = opendir(path);
    if (!directory)
        return errno == ENOENT || fail_on(error, "list", path);
    for (struct dirent *entry; errno = 0, entry = readdir(directory);)
        if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
            strings_add(names, entry->d_name);
    bool ok = errno == 0 || fail_on(error, "list", path);
    closedir(directory);
    strings_sort_unique(names);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path) != 0 && errno != ENOENT;
}

bool tree_remove(const char *path, struct error *error) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           fail_on(error, "remove", path);
}

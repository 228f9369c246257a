// Whole files and directories. Failures have STATUS_DATA, and leave the cause in errno; a caller
// that was handed the path by the user changes the status to STATUS_USAGE.
#ifndef PROFCTL_CLI_BASE_FILE_H
#define PROFCTL_CLI_BASE_FILE_H

#include "cli/base/error.h"
#include "cli/base/text.h"

// `name` itself if it is absolute.
char *path_join(const char *directory, const char *name);
char *path_parent(const char *path);

// Follows links. Reading anything else could block.
bool file_is_regular(const char *path);

// Append to `out`, and refuse more than `limit` bytes.
bool file_read(const char *path, size_t limit, struct buffer *out, struct error *error);
bool file_read_descriptor(int fd, const char *name, size_t limit, struct buffer *out,
                          struct error *error);

// The hash that unit records hold for a source file, or 0 if it cannot be read.
uint64_t file_hash(const char *path);
// Another hash, which needs no memory for the contents.
uint64_t hash_of_large_file(const char *path);

// A file that appears whole or not at all. Missing directories are made. Until the commit it has a
// hidden name that ends in ".tmp".
struct new_file {
    int fd;
    char *path, *temporary;
};

bool new_file_open(struct new_file *file, const char *path, struct error *error);
bool new_file_write(struct new_file *file, const void *data, size_t size, struct error *error);
// Both end the file's life.
bool new_file_commit(struct new_file *file, struct error *error);
void new_file_discard(struct new_file *file);

// All three steps at once.
bool file_replace(const char *path, struct span contents, struct error *error);

bool directory_make(const char *path, struct error *error);
// Appends the sorted names, without "." and "..". A missing directory is an empty one.
bool directory_list(const char *path, struct strings *names, struct error *error);
// Follows no links. A missing path is no failure.
bool tree_remove(const char *path, struct error *error);

#endif

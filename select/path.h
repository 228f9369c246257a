// One name for each file, however a compiler, a diff or a user spelled it.
#ifndef PROFCTL_SELECT_PATH_H
#define PROFCTL_SELECT_PATH_H

// An absolute path with no ".", ".." or symbolic link, which the caller frees. The file need not
// exist. A relative path starts at `base`, or at the current directory if that is NULL.
char *path_canonical(const char *path, const char *base);

// The same for a canonical `root`, with at most one system call for each name below it where
// there is nothing to resolve. A list may have 100,000 paths.
char *path_canonical_from(const char *path, const char *root);

// The part of the canonical `path` below the canonical `root`, or NULL if it lies outside.
const char *path_below(const char *path, const char *root);

#endif

// What a plugin is told, in use mode, about the build that a unit's profile came from. Both
// compilers know a static function by the paths on the command line, so in a tree that has moved
// they would silently find no profile for it. The plugins show them the old paths instead.
//
// The file that trained= names is a series of strings that each end in a NUL: TRAINED_MAGIC, then
// for each source its name, profile and stem, any number of pairs of a prefix of today's names and
// what it was in training, and an empty string.
#ifndef PROFCTL_SELECT_TRAINED_H
#define PROFCTL_SELECT_TRAINED_H

#include "select/list.h"

#define TRAINED_MAGIC "profctl-trained-1"

enum { TRAINED_SIZE_LIMIT = 64 << 20 };

// Starts as all zeros.
struct trained {
    const char *profile; // "" if the source is to get none. GCC: the .gcda without its suffix
    const char *stem;    // GCC's name for side files, as it was in training
    const char *renames;
    char *storage;
};

// Returns what is wrong, for the caller to free, or NULL.
char *trained_read(const char *path, const char *source, struct trained *trained);

// What a file was called in training, for the caller to free; NULL if that is its name today.
char *trained_name(const struct trained *trained, const char *name);

// The list for a source that is to get no profile.
struct list *trained_empty_list(void);

#endif

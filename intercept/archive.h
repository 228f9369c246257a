// For a target such as `lib.a(f.o)`, make goes by the date in the member's header, and not by the
// time of any file. A member with the date 0, which `ar D` gives to all, is out of date.
#ifndef PROFCTL_INTERCEPT_ARCHIVE_H
#define PROFCTL_INTERCEPT_ARCHIVE_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct archive_member {
    char name[NAME_MAX + 1];
    int fd;              // of the archive
    int64_t start, size; // of its contents
};

// Gives the date 0 to the chosen members, and keeps the archive's own time. Leaves any other file
// alone, and thin archives too. Uses no heap.
void archive_undate_members(const char *path,
                            bool (*is_chosen)(const struct archive_member *member, void *context),
                            void *context);

#endif

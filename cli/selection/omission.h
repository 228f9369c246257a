// Why a changed file is not among the sources of a selection.
#ifndef PROFCTL_CLI_SELECTION_OMISSION_H
#define PROFCTL_CLI_SELECTION_OMISSION_H

#include "cli/base/text.h"

enum { SOURCE_TEXT_LIMIT = 64 << 20, SOURCE_LINE_LIMIT = 2000000 };

enum omission {
    OMISSION_NONE,
    OMISSION_NOT_CODE, // text; it becomes a source if a compiler reads it
    OMISSION_BINARY,
    OMISSION_DELETED,
    OMISSION_NO_NEW_LINES,
    OMISSION_NOT_A_FILE, // a symbolic link, or a repository within the tree
    OMISSION_EXCLUDED,   // only in a verdict
    OMISSION_SUBMODULE,  // it moved, and its files are not at hand
    // From here on, it is a source whose lines cannot be judged.
    OMISSION_NOT_CHECKED_OUT,
    OMISSION_UNREADABLE,
    OMISSION_NOT_TEXT,
    OMISSION_LONE_CR,
    OMISSION_TOO_LARGE,
};

// For programs, in the order of the enum; NULL-terminated.
extern const char *const omission_keys[];

static inline bool omission_is_refusal(enum omission omission) {
    return omission > OMISSION_SUBMODULE;
}

// What to tell the user about the file, or NULL if leaving it out is as it should be.
char *omission_message(enum omission omission, const char *name);

struct source_facts {
    enum omission refusal; // or OMISSION_NONE
    uint32_t line_count;
    uint64_t hash; // as file_hash gives it; 0 if the file is missing or too large
};

struct source_facts source_facts_of(const char *path);

// By git's test, a NUL near the start; or UTF-16 by its byte order mark.
bool text_is_binary(const struct buffer *text);

#endif

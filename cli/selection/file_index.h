// The files of a selection that have lines, as one block of bytes that is searched where it lies.
// Each compile looks up a few files of what may be thousands, so it must not parse them all.
#ifndef PROFCTL_CLI_SELECTION_FILE_INDEX_H
#define PROFCTL_CLI_SELECTION_FILE_INDEX_H

#include "cli/base/text.h"

struct indexed_file {
    const char *path;
    const char *rule; // its line: rule, with the line end
    uint64_t hash;
};

struct indexed_files {
    ARRAY_FIELDS(struct indexed_file);
};

// Sorts the files.
void file_index_encode(struct indexed_files *files, struct buffer *index);
// The lookups are safe in any index for which this holds.
bool file_index_is_whole(struct span index);

// The result points into the index. Its path is NULL if there is no such file.
struct indexed_file file_index_find(struct span index, const char *path);
// The same, by position from 0.
struct indexed_file file_index_at(struct span index, size_t position);
// Whether some file has this name, in whatever directory.
bool file_index_has_name(struct span index, const char *name);

#endif

// In little-endian order: a count, that many entries sorted by name and then path, and the strings.
// An entry is a hash and the offsets of a path and of a rule.
#include "cli/selection/file_index.h"

#include <endian.h>

enum { COUNT_SIZE = 8, ENTRY_SIZE = 24 };

static int compare_paths(const char *left, const char *right) {
    int order = strcmp(lbasename(left), lbasename(right));
    return order ? order : strcmp(left, right);
}

static int compare_files(const void *left, const void *right) {
    return compare_paths(((const struct indexed_file *)left)->path,
                         ((const struct indexed_file *)right)->path);
}

void file_index_encode(struct indexed_files *files, struct buffer *index) {
    ARRAY_SORT(files, compare_files);
    struct buffer strings = {0};
    size_t start = COUNT_SIZE + files->count * ENTRY_SIZE;
    buffer_add_u64(index, files->count);
    buffer_add_string(&strings, "");
    ARRAY_EACH (file, files) {
        buffer_add_u64(index, file->hash);
        buffer_add_u64(index, start + strings.size);
        buffer_add_string(&strings, file->path);
        buffer_add_u64(index, start + strings.size);
        buffer_add_string(&strings, file->rule);
    }
    buffer_add(index, strings.data, strings.size);
    buffer_free(&strings);
}

static uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

bool file_index_is_whole(struct span index) {
    return index.size > COUNT_SIZE && !index.data[index.size - 1] &&
           word_at(index.data) <= (index.size - COUNT_SIZE) / ENTRY_SIZE;
}

struct entry {
    uint8_t hash[8], path[8], rule[8];
};

static const char *text_at(struct span index, const uint8_t *offset) {
    return word_at(offset) < index.size ? (const char *)index.data + word_at(offset) : "";
}

// The first entry that does not sort before the path, or NULL.
static const struct entry *first_from(struct span index, const char *path) {
    const struct entry *entries = (const struct entry *)(index.data + COUNT_SIZE);
    size_t count = word_at(index.data);
    size_t before =
        COUNT_LEADING(entry, entries, count, compare_paths(text_at(index, entry->path), path) < 0);
    return before < count ? &entries[before] : NULL;
}

static struct indexed_file file_of(struct span index, const struct entry *entry) {
    return (struct indexed_file){text_at(index, entry->path), text_at(index, entry->rule),
                                 word_at(entry->hash)};
}

struct indexed_file file_index_at(struct span index, size_t position) {
    const struct entry *entries = (const struct entry *)(index.data + COUNT_SIZE);
    return position < word_at(index.data) ? file_of(index, &entries[position])
                                          : (struct indexed_file){0};
}

struct indexed_file file_index_find(struct span index, const char *path) {
    const struct entry *entry = first_from(index, path);
    if (!entry || !equal(text_at(index, entry->path), path))
        return (struct indexed_file){0};
    return file_of(index, entry);
}

bool file_index_has_name(struct span index, const char *name) {
    char *lowest = concat("\1/", name, NULL); // before any absolute path
    const struct entry *entry = first_from(index, lowest);
    free(lowest);
    return entry && equal(lbasename(text_at(index, entry->path)), name);
}

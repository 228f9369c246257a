#include "cli/results/source_copies.h"

#include "cli/diff/diff.h"
#include "cli/source/source.h"

struct line_keys {
    ARRAY_FIELDS(uint64_t);
};

struct original {
    const char *path;
    struct line_keys lines;
    struct original *next; // with the same longest line
};

// Returns the key of the longest line.
static uint64_t read_lines(const char *path, struct line_keys *lines) {
    struct buffer text = {0};
    uint64_t longest = 0;
    size_t longest_size = 0;
    source_text_read(path, &text);
    for (char *rest = text.data, *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " \t\r");
        size_t size = strlen(line);
        if (!size || *line == '#')
            continue;
        uint64_t key = *ARRAY_ADD(lines, line_print_of(line, size).squeezed);
        if (size > longest_size)
            longest = key, longest_size = size;
    }
    buffer_free(&text);
    return longest;
}

void originals_add(struct originals *originals, const char *path) {
    struct original *original = xcalloc(1, sizeof *original);
    uint64_t key = read_lines(path, &original->lines);
    void **place = map_place(&originals->by_longest_line, &key, sizeof key);
    original->path = path;
    original->next = *place;
    *place = original;
}

static bool holds_in_order(const struct line_keys *whole, const struct line_keys *part) {
    size_t found = 0;
    ARRAY_EACH (key, whole)
        found += found < part->count && *key == part->items[found];
    return found == part->count;
}

const char *originals_find_in(const struct originals *originals, const char *path) {
    struct line_keys lines = {0};
    struct map tried = {0};
    const char *found = NULL;
    read_lines(path, &lines);
    for (size_t i = 0; !found && i < lines.count; i++) {
        const uint64_t *key = &lines.items[i];
        struct original *original = map_get(&originals->by_longest_line, key, sizeof *key);
        if (!original || map_get(&tried, key, sizeof *key))
            continue;
        *map_place(&tried, key, sizeof *key) = original;
        for (; original && !found; original = original->next)
            found = holds_in_order(&lines, &original->lines) ? original->path : NULL;
    }
    map_free(&tried, NULL);
    ARRAY_FREE(&lines);
    return found;
}

static void free_originals(void *first) {
    for (struct original *original = first, *next; original; original = next) {
        next = original->next;
        ARRAY_FREE(&original->lines);
        free(original);
    }
}

void originals_free(struct originals *originals) {
    map_free(&originals->by_longest_line, free_originals);
}

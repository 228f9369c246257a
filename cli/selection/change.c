#include "cli/selection/change.h"

#include "cli/base/file.h"

#include <stdio.h>

void change_add(struct change *change, const char *path, uint32_t first, uint32_t last) {
    void **place = map_place_text(&change->files, path);
    struct selected_file *file = *place ? *place : (*place = xcalloc(1, sizeof *file));
    if (file->lines.count && file->lines.items[file->lines.count - 1].last == first - 1)
        file->lines.items[file->lines.count - 1].last = last;
    else
        ARRAY_ADD(&file->lines, {first, last});
}

static int compare_ranges(const void *left, const void *right) {
    return ORDER(((const struct line_range *)left)->first,
                 ((const struct line_range *)right)->first);
}

static void join_ranges(struct selected_file *file) {
    ARRAY_SORT(&file->lines, compare_ranges);
    struct line_range *kept = file->lines.items;
    ARRAY_EACH (range, &file->lines) {
        if (range->first - 1 > kept->last)
            *++kept = *range;
        else if (range->last > kept->last)
            kept->last = range->last;
    }
    file->lines.count = kept + 1 - file->lines.items;
}

static int compare_files(const void *left, const void *right) {
    return strcmp(((const struct selected_file *)left)->path,
                  ((const struct selected_file *)right)->path);
}

void change_finish(struct change *change, struct selection *selection) {
    ARRAY_EACH (entry, &change->files) {
        struct selected_file *file = entry->value;
        file->path = xstrdup(entry->key);
        file->hash = file_is_regular(file->path) ? file_hash(file->path) : 0;
        join_ranges(file);
        ARRAY_ADD(&selection->files, *file);
    }
    ARRAY_SORT(&selection->files, compare_files);
    map_free(&change->files, free);
}

bool source_is_binary(const char *path) {
    FILE *in = file_is_regular(path) ? fopen(path, "re") : NULL;
    if (!in)
        return false;
    char start[8000];
    bool has_nul = memchr(start, 0, fread(start, 1, sizeof start, in)) != NULL;
    fclose(in);
    return has_nul;
}

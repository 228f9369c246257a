#include "cli/diff/baseline.h"

struct base_file *baseline_file(struct baseline *baseline, const char *path) {
    void **place = map_place_text(&baseline->files, path);
    return *place ? *place : (*place = xcalloc(1, sizeof(struct base_file)));
}

void base_file_add_line(struct base_file *file, uint32_t before_line, struct span text) {
    struct removed_lines *last =
        file->removals.count ? &file->removals.items[file->removals.count - 1] : NULL;
    if (!last || last->before_line < before_line)
        last = ARRAY_ADD(&file->removals, {.before_line = before_line});
    const char *line = (const char *)text.data;
    size_t mark = byte_order_mark_size(line, text.size);
    buffer_add(&last->text, line + mark, strnlen(line + mark, text.size - mark));
    buffer_add_text(&last->text, "\n");
    last->count++;
}

void base_file_add_patch(struct base_file *file, const struct patch *patch) {
    ARRAY_EACH (hunk, &patch->hunks) {
        uint32_t number = hunk->lines_before;
        ARRAY_EACH (line, &hunk->lines) {
            number += line->sign != '-';
            if (line->sign == '-')
                base_file_add_line(file, number + 1, line->text);
        }
    }
}

void base_file_clear(struct base_file *file) {
    ARRAY_EACH (removal, &file->removals)
        buffer_free(&removal->text);
    ARRAY_FREE(&file->removals);
}

static void free_file(void *value) {
    struct base_file *file = value;
    base_file_clear(file);
    free(file->old_path);
    free(file);
}

void baseline_free(struct baseline *baseline) {
    map_free(&baseline->files, free_file);
    free(baseline->base);
    free(baseline->head);
    *baseline = (struct baseline){0};
}

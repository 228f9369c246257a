#include "cli/diff/baseline.h"

struct base_file *baseline_file(struct baseline *baseline, const char *path) {
    void **place = map_place_text(&baseline->files, path);
    return *place ? *place : (*place = xcalloc(1, sizeof(struct base_file)));
}

static void free_file(void *value) {
    struct base_file *file = value;
    ARRAY_EACH (removal, &file->removals)
        free(removal->text);
    ARRAY_FREE(&file->removals);
    free(file->old_path);
    free(file);
}

void baseline_free(struct baseline *baseline) {
    map_free(&baseline->files, free_file);
    free(baseline->base);
    free(baseline->head);
    *baseline = (struct baseline){0};
}

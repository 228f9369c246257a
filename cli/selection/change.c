#include "cli/selection/change.h"

#include "cli/base/file.h"
#include "cli/config/config.h"
#include "cli/diff/diff.h"
#include "cli/source/language.h"

static struct selected_file *file_at(struct change *change, const char *path) {
    void **place = map_place_text(&change->files, path);
    return *place ? *place : (*place = xcalloc(1, sizeof(struct selected_file)));
}

void change_omit(struct change *change, const char *path, enum omission omission) {
    file_at(change, path)->omission = omission;
}

void change_add_whole(struct change *change, const char *path) {
    change_add(change, path, 1, INT32_MAX);
}

void change_add(struct change *change, const char *path, uint32_t first, uint32_t last) {
    struct selected_file *file = file_at(change, path);
    if (file->lines.count && file->lines.items[file->lines.count - 1].last == first - 1)
        file->lines.items[file->lines.count - 1].last = last;
    else
        ARRAY_ADD(&file->lines, {first, last});
}

void change_add_patch(struct change *change, const char *path, const struct patch *patch) {
    ARRAY_EACH (hunk, &patch->hunks) {
        uint32_t number = hunk->lines_before;
        ARRAY_EACH (line, &hunk->lines) {
            number += line->sign != '-';
            if (line->sign == '+')
                change_add(change, path, number, number);
        }
    }
}

struct base_file *change_base_file(struct change *change, const char *path) {
    return language_of(path) >= LANGUAGE_C || ends_with(path, "/" CONFIG_FILE_NAME) ||
                   sources_kind_of(&change->sources, path) <= FILE_LIKE_CODE
               ? baseline_file(&change->baseline, path)
               : NULL;
}

bool patch_makes_source(const struct patch *patch) {
    return patch->renamed_from && patch->renamed_to &&
           language_of(patch->renamed_from) < LANGUAGE_C &&
           language_of(patch->renamed_to) >= LANGUAGE_C;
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

static void classify(struct change *change, struct selected_file *file) {
    enum file_kind kind = sources_kind_of(&change->sources, file->path);
    file->omission = kind == FILE_BINARY ? OMISSION_BINARY : OMISSION_NOT_CODE;
    file->looks_like_code = kind == FILE_LIKE_CODE;
    if ((kind == FILE_TEXT || kind == FILE_LIKE_CODE) && file_is_regular(file->path))
        file->hash = file_hash(file->path);
    if (kind == FILE_SOURCE)
        selected_file_examine(file);
    if (file->omission == OMISSION_NOT_CHECKED_OUT && change->tree_is_optional &&
        file->lines.items[0].last < INT32_MAX)
        file->omission = OMISSION_NONE;
    if (file->omission > OMISSION_NOT_CODE)
        ARRAY_FREE(&file->lines);
}

void change_finish(struct change *change, struct selection *selection) {
    ARRAY_EACH (entry, &change->files) {
        struct selected_file *file = entry->value;
        file->path = xstrdup(entry->key);
        if (file->lines.count)
            join_ranges(file);
        if (selection->origin != SELECTION_CHANGE)
            file->hash = source_facts_of(file->path).hash;
        else if (file->lines.count)
            classify(change, file);
        ARRAY_ADD(file->omission ? &selection->others : &selection->files, *file);
    }
    selected_files_sort(&selection->files);
    selected_files_sort(&selection->others);
    selection->baseline = change->baseline;
    change->baseline = (struct baseline){0};
    map_free(&change->files, free);
    sources_free(&change->sources);
}

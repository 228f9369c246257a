#include "cli/verdict/exclusions.h"

#include "cli/verdict/file_text.h"

static bool has_marker(const char *text, size_t size) {
    return memmem(text, size, "_EXCL_", strlen("_EXCL_"));
}

// The lines with a marker that the change removed from any file, by their text without blanks.
static void index_removed_markers(const struct baseline *baseline, struct map *counts) {
    ARRAY_EACH (entry, &baseline->files)
        ARRAY_EACH (removed, &((struct base_file *)entry->value)->removals)
            for (const char *line = removed->text.data, *end; (end = strchr(line, '\n'));
                 line = end + 1)
                if (has_marker(line, end - line)) {
                    uint64_t key = line_print_of(line, end - line).squeezed;
                    void **count = map_place(counts, &key, sizeof key);
                    *count = (void *)((uintptr_t)*count + 1);
                }
}

struct novelty {
    const struct selected_file *selected;
    const struct base_file *base; // may be NULL
    struct file_text text;
    struct map removed;
};

// Whether the lines that this one replaces had a marker.
static bool replaces_marker(const struct novelty *novelty, uint32_t number) {
    const struct line_range *hunk = selected_range_of(novelty->selected, number);
    const struct removed_lines *removed =
        novelty->base
            ? ARRAY_FIND(lines, &novelty->base->removals, ORDER(lines->before_line, hunk->first))
            : NULL;
    return removed && hunk->first == hunk->last &&
           has_marker(removed->text.data, removed->text.size);
}

static bool is_new_marker(struct novelty *novelty, uint32_t number) {
    if (!selected_range_of(novelty->selected, number))
        return false;
    const char *line = file_text_line(&novelty->text, number);
    uint64_t key = line_print_of(line, strlen(line)).squeezed;
    void **count = map_place(&novelty->removed, &key, sizeof key);
    if (!*count)
        return !replaces_marker(novelty, number);
    *count = (void *)((uintptr_t)*count - 1);
    return false;
}

// A STOP that moved by itself changes what is excluded.
static bool is_new(struct novelty *novelty, const struct source_exclusion *exclusion) {
    return is_new_marker(novelty, exclusion->line) ||
           (!selected_range_of(novelty->selected, exclusion->line) &&
            selected_range_of(novelty->selected, exclusion->stop_line));
}

static struct waiver waiver_for(const struct source_exclusion *exclusion,
                                const struct verdict_file *file) {
    struct waiver waiver = {.kind = exclusion->only_branches ? WAIVER_BRANCHES : WAIVER_COMMENT,
                            .first_line = exclusion->first_line,
                            .last_line = exclusion->last_line};
    for (const struct verdict_line *line = line_at_or_after(file, exclusion->first_line);
         line < file->lines.items + file->lines.count && line->number <= exclusion->last_line;
         line++)
        if (exclusion->only_branches ? line_is_code(line->state) : line->state == LINE_EXCLUDED) {
            waiver.first_line = waiver.line_count++ ? waiver.first_line : line->number;
            waiver.last_line = line->number;
        }
    return waiver;
}

void exclusions_add(const struct line_classifier *classifier, const struct selection *selection,
                    const struct verdict_file *file, struct verdict *verdict) {
    if (!classifier->source.exclusions.count)
        return;
    bool is_change = selection->origin == SELECTION_CHANGE;
    struct novelty novelty = {.selected = classifier->evidence->selected,
                              .base = map_get_text(&selection->baseline.files, file->path)};
    if (is_change) {
        file_text_read(&novelty.text, file->path);
        index_removed_markers(&selection->baseline, &novelty.removed);
    }
    const struct source_exclusion *previous = NULL;
    ARRAY_EACH (exclusion, &classifier->source.exclusions) {
        // One comment may have a marker for each tool.
        if (previous && previous->line == exclusion->line &&
            previous->last_line == exclusion->last_line &&
            previous->only_branches == exclusion->only_branches)
            continue;
        previous = exclusion;
        struct waiver waiver = waiver_for(exclusion, file);
        waiver.is_new = is_change && is_new(&novelty, exclusion);
        if (!waiver.line_count && !waiver.is_new)
            continue;
        waiver.file = xstrdup(file->name);
        waiver.reason = exclusion->reason.size
                            ? xstrndup((const char *)exclusion->reason.data, exclusion->reason.size)
                            : NULL;
        ARRAY_ADD(&verdict->waivers, waiver);
    }
    file_text_free(&novelty.text);
    map_free(&novelty.removed, NULL);
}

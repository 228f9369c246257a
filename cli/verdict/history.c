#include "cli/verdict/history.h"

#include "cli/base/file.h"
#include "cli/config/config.h"
#include "cli/config/entries.h"
#include "cli/moves/moves.h"

static struct verdict_file *file_named(const struct verdict *verdict, const char *path) {
    return ARRAY_FIND(file, &verdict->files, strcmp(file->path, path));
}

// NULL unless the change only took lines out of the file.
static struct verdict_file *add_shrunk_file(const struct selection *selection, const char *path,
                                            struct verdict *verdict) {
    const struct selected_file *other =
        ARRAY_FIND(file, &selection->others, strcmp(file->path, path));
    if (!other || other->omission != OMISSION_NO_NEW_LINES)
        return NULL;
    struct verdict_file *file = ARRAY_ADD(&verdict->shrunk_files, {.path = xstrdup(path)});
    file->name = name_in_report(file->path, verdict->root);
    file->stale = other->hash && other->hash != file_hash(path);
    return file;
}

static bool is_config(const char *path) {
    return ends_with(path, "/" CONFIG_FILE_NAME);
}

void history_add_removals(const struct selection *selection, struct verdict *verdict) {
    const struct baseline *baseline = &selection->baseline;
    verdict->base = baseline->base ? xstrdup(baseline->base) : NULL;
    verdict->head = baseline->head ? xstrdup(baseline->head) : NULL;
    verdict->has_uncommitted_changes = baseline->has_uncommitted_changes;
    ARRAY_EACH (entry, &baseline->files) {
        if (is_config(entry->key))
            continue;
        struct verdict_file *file = file_named(verdict, entry->key);
        if (!file && ((struct base_file *)entry->value)->removals.count)
            file = add_shrunk_file(selection, entry->key, verdict);
        ARRAY_EACH (removed, &((struct base_file *)entry->value)->removals) {
            verdict->removed_lines += removed->count;
            if (file)
                ARRAY_ADD(&file->removals,
                          {removed->before_line, removed->count, xstrdup(removed->text.data)});
        }
    }
}

struct changed_files {
    ARRAY_FIELDS(struct changed_file);
};

static void add_changed_files(const struct selection *selection, const struct selected_files *files,
                              struct changed_files *changed) {
    ARRAY_EACH (file, files) {
        const struct base_file *base = map_get_text(&selection->baseline.files, file->path);
        if ((!file->omission || (base && base->removals.count)) &&
            !omission_is_refusal(file->omission))
            ARRAY_ADD(changed, {file->path, base, file->lines.items, file->lines.count, {0}});
    }
}

static char *describe_move(const struct changed_files *changed, struct old_place origin,
                           const char *root) {
    const struct changed_file *from = &changed->items[origin.file];
    const char *path = from->base && from->base->old_path ? from->base->old_path : from->path;
    return origin.is_moved ? xasprintf("moved from %s:%u", name_in_report(path, root), origin.line)
                           : NULL;
}

static void add_runs(const struct changed_files *changed, const struct changed_file *source,
                     struct verdict_file *file, const char *root) {
    struct unchanged_run *run = NULL;
    struct old_place previous = {0};
    uint32_t next = 0;
    ARRAY_EACH (line, &file->lines) {
        struct old_place origin = line->number < source->origins.count
                                      ? source->origins.items[line->number]
                                      : (struct old_place){0};
        if (!origin.line) {
            run = line->state == LINE_NO_CODE ? run : NULL;
        } else if (run && origin.file == previous.file && origin.is_moved == previous.is_moved &&
                   origin.line >= previous.line && (line->number == next || !origin.is_moved)) {
            run->last_line = line->number;
        } else {
            run = ARRAY_ADD(&file->unchanged,
                            {line->number, line->number, describe_move(changed, origin, root)});
        }
        previous = origin.line ? origin : previous;
        next = line->number + 1;
    }
}

void history_add_unchanged(const struct selection *selection, struct verdict *verdict) {
    if (!verdict->removed_lines)
        return;
    struct changed_files changed = {0};
    add_changed_files(selection, &selection->files, &changed);
    add_changed_files(selection, &selection->others, &changed);
    moves_find(changed.items, changed.count);
    ARRAY_EACH (source, &changed) {
        struct verdict_file *file = file_named(verdict, source->path);
        if (file && !file->stale)
            add_runs(&changed, source, file, verdict->root);
        ARRAY_FREE(&source->origins);
    }
    ARRAY_FREE(&changed);
}

static bool is_threshold(const char *key) {
    return starts_with(key, "fail-under") || equal(key, "max-missed") || equal(key, "expect");
}

static bool concerns_gate(const char *key) {
    static const char *const keys[] = {"command", "base", "diff", "list", "all", "root", NULL};
    return is_threshold(key) || starts_with(key, "exclude") || starts_with(key, "skip-") ||
           name_index(keys, key) >= 0;
}

// A threshold that is gone is listed as "fail-under = (none)".
static void add_lost_thresholds(const struct removed_lines *removed, const struct map *keys,
                                struct verdict *verdict) {
    for (const char *line = removed->text.data, *end; (end = strchr(line, '\n')); line = end + 1) {
        line += strspn(line, " \t");
        char *key = xstrndup(line, strcspn(line, " \t=\n"));
        if (is_threshold(key) && !map_get_text(keys, key))
            strings_adopt(&verdict->new_settings, concat(key, " = (none)", NULL));
        free(key);
    }
}

static void add_settings_of(const struct selected_file *file, const struct base_file *base,
                            struct verdict *verdict) {
    struct buffer text = {0};
    struct config_entries entries = {0};
    struct map keys = {0};
    unsigned line = 0;
    if (file_read(file->path, CONFIG_SIZE_LIMIT, &text, NULL))
        config_entries_parse(buffer_span(&text), &entries, &line, NULL);
    ARRAY_EACH (entry, &entries) {
        *map_place_text(&keys, entry->key) = entry;
        bool is_new = false;
        for (line = entry->line; line <= entry->last_line; line++)
            is_new |= selected_range_of(file, line) != NULL;
        if (is_new && concerns_gate(entry->key))
            strings_adopt(&verdict->new_settings,
                          entry->value ? concat(entry->key, " = ", entry->value, NULL)
                                       : xstrdup(entry->key));
    }
    for (size_t i = 0; base && i < base->removals.count; i++)
        add_lost_thresholds(&base->removals.items[i], &keys, verdict);
    map_free(&keys, NULL);
    config_entries_free(&entries);
    buffer_free(&text);
}

void history_add_settings(const struct selection *selection, struct verdict *verdict) {
    ARRAY_EACH (file, &selection->others)
        if (is_config(file->path))
            add_settings_of(file, map_get_text(&selection->baseline.files, file->path), verdict);
}

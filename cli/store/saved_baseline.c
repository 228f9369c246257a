#include "cli/store/saved_baseline.h"

#include "cli/base/json.h"
#include "cli/store/paths.h"

#include <unistd.h>

static const char format_name[] = "profctl-baseline";
enum { FORMAT_VERSION = 1 };

static void write_file(json_object *entry, const char *path, const struct base_file *file) {
    json_set_text(entry, "path", path);
    json_set_text(entry, "old_path", file->old_path);
    json_set_bool(entry, "deleted", file->is_deleted);
    json_object *removals = json_add_array(entry, "removals");
    ARRAY_EACH (removal, &file->removals) {
        json_object *item = json_append_object(removals);
        json_set_number(item, "before", removal->before_line);
        json_set_text(item, "text", removal->text.data);
    }
}

bool baseline_save(const struct selection *selection, const char *dir, struct error *error) {
    const struct baseline *baseline = &selection->baseline;
    char *path = store_path(dir, STORE_BASELINE);
    json_object *document = json_new_document(format_name, FORMAT_VERSION);
    json_set_id(document, "selection", selection_key(selection));
    json_set_text(document, "base", baseline->base);
    json_set_text(document, "head", baseline->head);
    json_set_bool(document, "uncommitted", baseline->has_uncommitted_changes);
    json_object *files = json_add_array(document, "files");
    ARRAY_EACH (entry, &baseline->files)
        write_file(json_append_object(files), entry->key, entry->value);
    bool ok = selection->origin != SELECTION_CHANGE || json_write_file(path, document, error);
    if (selection->origin != SELECTION_CHANGE)
        unlink(path);
    json_object_put(document);
    free(path);
    return ok;
}

static bool read_file(json_object *entry, struct base_file *file) {
    file->old_path = json_get_text(entry, "old_path");
    file->is_deleted = json_get_bool(entry, "deleted");
    size_t count;
    json_object *removals = json_get_array(entry, "removals", &count);
    for (size_t i = 0, previous = 0; i < count; i++) {
        json_object *item = json_object_array_get_idx(removals, i);
        uint32_t before = json_get_number(item, "before");
        char *text = json_get_text(item, "text");
        bool valid = text && ends_with(text, "\n") && before > previous;
        for (const char *line = text, *end; valid && (end = strchr(line, '\n')); line = end + 1)
            base_file_add_line(file, before, (struct span){(const uint8_t *)line, end - line});
        free(text);
        if (!valid)
            return false;
        previous = before;
    }
    return true;
}

static bool read_document(json_object *document, struct baseline *baseline) {
    baseline->base = json_get_text(document, "base");
    baseline->head = json_get_text(document, "head");
    baseline->has_uncommitted_changes = json_get_bool(document, "uncommitted");
    size_t count;
    json_object *files = json_get_array(document, "files", &count);
    bool valid = files;
    for (size_t i = 0; valid && i < count; i++) {
        json_object *entry = json_object_array_get_idx(files, i);
        char *path = json_get_text(entry, "path");
        valid = path && !map_get_text(&baseline->files, path) &&
                read_file(entry, baseline_file(baseline, path));
        free(path);
    }
    return valid;
}

bool baseline_load(const char *dir, struct selection *selection, struct error *error) {
    if (!store_has(dir, STORE_BASELINE))
        return true;
    char *path = store_path(dir, STORE_BASELINE);
    json_object *document = json_read_document(path, format_name, FORMAT_VERSION, error);
    // An older profctl may have saved another selection since.
    bool ok =
        document && (json_get_id(document, "selection") != selection_key(selection) ||
                     read_document(document, &selection->baseline) ||
                     fail(error, STATUS_DATA, "%s is damaged\nrun 'profctl build' again", path));
    if (!ok)
        baseline_free(&selection->baseline);
    json_object_put(document);
    free(path);
    return ok;
}

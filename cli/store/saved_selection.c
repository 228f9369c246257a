#include "cli/store/saved_selection.h"

#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/store/paths.h"
#include "format/hash.h"

#include <inttypes.h>
#include <unistd.h>

static const char format_name[] = "profctl-selection";
enum { FORMAT_VERSION = 1 };
static const char *const origin_names[] = {"change", "list", "all", NULL};

bool selection_save(const struct selection *selection, const char *dir, struct error *error) {
    json_object *document = json_new_document(format_name, FORMAT_VERSION);
    json_set_text(document, "origin", origin_names[selection->origin]);
    json_set_text(document, "mode", mode_names[selection->mode]);
    json_set_text(document, "hook", hook_names[selection->hook]);
    json_set_bool(document, "stock_runtime", selection->stock_runtime);
    json_set_text(document, "root", selection->root);
    json_set_text(document, "list_name", selection->list_name);
    json_set_text(document, "list", selection->list_text);
    json_object *files = json_add_array(document, "files");
    ARRAY_EACH (file, &selection->files) {
        json_object *entry = json_append_object(files);
        json_set_text(entry, "path", file->path);
        json_set_id(entry, "hash", file->hash);
        // One string, because every compiler call loads this, and json-c is slow on many values.
        struct buffer lines = {0};
        ARRAY_EACH (range, &file->lines)
            buffer_printf(&lines, "%s%u-%u", lines.size ? "," : "", range->first, range->last);
        json_set_text(entry, "lines", lines.data);
        buffer_free(&lines);
    }
    char *path = store_path(dir, STORE_SELECTION);
    bool ok = json_write_file(path, document, error);
    free(path);
    json_object_put(document);
    return ok;
}

bool selection_is_saved(const char *dir) {
    char *path = store_path(dir, STORE_SELECTION);
    bool saved = access(path, F_OK) == 0;
    free(path);
    return saved;
}

// Clears *valid unless the member is one of the names.
static int read_choice(json_object *document, const char *key, const char *const *names,
                       bool *valid) {
    char *name = json_get_text(document, key);
    int index = name ? name_index(names, name) : -1;
    free(name);
    *valid &= index >= 0;
    return index < 0 ? 0 : index;
}

static bool read_file_entry(json_object *entry, struct selected_file *file) {
    file->path = json_get_text(entry, "path");
    file->hash = json_get_id(entry, "hash");
    char *lines = json_get_text(entry, "lines");
    bool valid = file->path && lines;
    uint32_t previous = 0;
    for (char *at = lines; valid && *at; at += *at == ',') {
        struct line_range range = {strtoul(at, &at, 10), 0};
        range.last = *at == '-' ? strtoul(at + 1, &at, 10) : 0;
        valid = previous < range.first && range.first <= range.last;
        previous = ARRAY_ADD(&file->lines, range)->last;
    }
    free(lines);
    return valid;
}

static bool read_document(json_object *document, struct selection *selection) {
    bool valid = true;
    selection->origin = read_choice(document, "origin", origin_names, &valid);
    selection->mode = read_choice(document, "mode", mode_names, &valid);
    selection->hook = read_choice(document, "hook", hook_names, &valid);
    selection->stock_runtime = json_get_bool(document, "stock_runtime");
    selection->root = json_get_text(document, "root");
    selection->list_name = json_get_text(document, "list_name");
    selection->list_text = json_get_text(document, "list");
    size_t count;
    json_object *files = json_get_array(document, "files", &count);
    for (size_t i = 0; i < count; i++)
        valid &=
            read_file_entry(json_object_array_get_idx(files, i), ARRAY_ADD(&selection->files, {0}));
    if (!valid || !files || !selection->root || !selection->list_text)
        return false;
    char *message = NULL;
    selection->list = list_parse(store_name(STORE_SELECTION), selection->list_text,
                                 strlen(selection->list_text), selection->root, &message);
    free(message);
    return selection->list != NULL;
}

bool selection_load(const char *dir, struct selection *selection, struct error *error) {
    *selection = (struct selection){0};
    char *path = store_path(dir, STORE_SELECTION);
    json_object *document = json_read_document(path, format_name, FORMAT_VERSION, error);
    bool ok =
        document && (read_document(document, selection) ||
                     fail(error, STATUS_DATA, "%s is damaged\nrun 'profctl build' again", path));
    if (!ok)
        selection_free(selection);
    json_object_put(document);
    free(path);
    return ok;
}

char *list_store(const char *dir, const char *text, struct error *error) {
    char *path = store_path_in(dir, STORE_LISTS, "%016" PRIx64 ".list", hash_text(0, text));
    if (access(path, R_OK) == 0 ||
        file_replace(path, (struct span){(const uint8_t *)text, strlen(text)}, error))
        return path;
    free(path);
    return NULL;
}

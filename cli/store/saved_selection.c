#include "cli/store/saved_selection.h"

#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/base/window.h"
#include "cli/selection/file_index.h"
#include "cli/store/backdate.h"
#include "cli/store/build_log.h"
#include "cli/store/paths.h"
#include "cli/store/saved_baseline.h"
#include "format/hash.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

static const char format_name[] = "profctl-selection";
enum { FORMAT_VERSION = 2, INDEX_VERSION = 1 };
static const char *const origin_names[] = {"change", "list", "all", NULL};

// selection.index is this, the root, and the index itself. It only saves time: unless it belongs to
// the selection.json beside it, on this machine, it is ignored.
struct index_header {
    uint64_t selection_state, size;
    uint32_t version, root_size;
    uint8_t origin, mode, hook, stock_runtime, selects_headers, no_plugin, unused[2];
};

static uint64_t selection_state(const char *dir) {
    char *path = store_path(dir, STORE_SELECTION);
    uint64_t state = output_state(path);
    free(path);
    return state;
}

static void save_index(const struct selection *selection, const char *dir) {
    size_t root_size = strlen(selection->root) + 1;
    struct index_header header = {.selection_state = selection_state(dir),
                                  .size = sizeof header + root_size + selection->index.size,
                                  .version = INDEX_VERSION,
                                  .root_size = root_size,
                                  .origin = selection->origin,
                                  .mode = selection->mode,
                                  .hook = selection->hook,
                                  .stock_runtime = selection->stock_runtime,
                                  .no_plugin = selection->no_plugin,
                                  .selects_headers = selection->selects_headers};
    struct buffer bytes = {0};
    buffer_add(&bytes, &header, sizeof header);
    buffer_add_string(&bytes, selection->root);
    buffer_add(&bytes, selection->index.data, selection->index.size);
    char *path = store_path(dir, STORE_SELECTION_INDEX);
    if (!selection->is_by_lines || selection->ignorelist ||
        !file_replace(path, buffer_span(&bytes), NULL))
        unlink(path);
    free(path);
    buffer_free(&bytes);
}

static bool map_index(const char *dir, struct window file, struct selection *selection) {
    struct index_header header;
    if (!window_read(file, 0, &header, sizeof header, NULL) || header.version != INDEX_VERSION ||
        header.size != file.size || header.selection_state != selection_state(dir) ||
        !window_holds(file, sizeof header, header.root_size) || header.mode > MODE_FILTER ||
        header.hook > HOOK_NEVER)
        return false;
    uint8_t *bytes = mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, file.fd, 0);
    if (bytes == MAP_FAILED)
        return false;
    size_t start = sizeof header + header.root_size;
    *selection =
        (struct selection){.origin = header.origin,
                           .mode = header.mode,
                           .hook = header.hook,
                           .stock_runtime = header.stock_runtime,
                           .no_plugin = header.no_plugin,
                           .root = xstrndup((char *)bytes + sizeof header, header.root_size),
                           .is_by_lines = true,
                           .selects_headers = header.selects_headers,
                           .index = {bytes + start, file.size - start},
                           .mapping = bytes};
    if (file_index_is_whole(selection->index))
        return true;
    selection_free(selection);
    return false;
}

bool selection_load_briefly(const char *dir, struct selection *selection, struct error *error) {
    char *path = store_path(dir, STORE_SELECTION_INDEX);
    struct window file;
    bool mapped = window_open(&file, path, NULL) && map_index(dir, file, selection);
    window_close(&file);
    free(path);
    return mapped || selection_load(dir, selection, error);
}

static void write_files(json_object *array, const struct selected_files *files) {
    ARRAY_EACH (file, files) {
        json_object *entry = json_append_object(array);
        json_set_text(entry, "path", file->path);
        json_set_id(entry, "hash", file->hash);
        // One string, because json-c is slow on many values.
        struct buffer lines = {0};
        ARRAY_EACH (range, &file->lines)
            buffer_printf(&lines, "%s%u-%u", lines.size ? "," : "", range->first, range->last);
        json_set_text(entry, "lines", lines.size ? lines.data : "");
        if (file->omission)
            json_set_text(entry, "reason", omission_keys[file->omission]);
        if (file->looks_like_code)
            json_set_bool(entry, "looks_like_code", true);
        buffer_free(&lines);
    }
}

bool selection_save(const struct selection *selection, const char *dir, struct error *error) {
    json_object *document = json_new_document(format_name, FORMAT_VERSION);
    json_set_text(document, "origin", origin_names[selection->origin]);
    json_set_text(document, "mode", mode_names[selection->mode]);
    json_set_text(document, "hook", hook_names[selection->hook]);
    json_set_bool(document, "stock_runtime", selection->stock_runtime);
    if (selection->no_plugin)
        json_set_bool(document, "no_plugin", true);
    json_set_text(document, "root", selection->root);
    json_set_text(document, "list_name", selection->list_name);
    json_set_text(document, "list", selection->list_text);
    if (selection->ignorelist)
        json_set_text(document, "ignorelist", selection->ignorelist);
    write_files(json_add_array(document, "files"), &selection->files);
    write_files(json_add_array(document, "others"), &selection->others);
    char *path = store_path(dir, STORE_SELECTION);
    build_log_start(dir);
    bool ok = baseline_save(selection, dir, error) && json_write_file(path, document, error);
    if (ok)
        save_index(selection, dir);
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
    file->looks_like_code = json_get_bool(entry, "looks_like_code");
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
    selection->no_plugin = json_get_bool(document, "no_plugin");
    selection->root = json_get_text(document, "root");
    selection->list_name = json_get_text(document, "list_name");
    selection->list_text = json_get_text(document, "list");
    selection->ignorelist = json_get_text(document, "ignorelist");
    size_t count;
    json_object *files = json_get_array(document, "files", &count);
    for (size_t i = 0; i < count; i++)
        valid &=
            read_file_entry(json_object_array_get_idx(files, i), ARRAY_ADD(&selection->files, {0}));
    json_object *others = json_get_array(document, "others", &count);
    for (size_t i = 0; i < count; i++) {
        json_object *entry = json_object_array_get_idx(others, i);
        struct selected_file *file = ARRAY_ADD(&selection->others, {0});
        valid &= read_file_entry(entry, file);
        file->omission = read_choice(entry, "reason", omission_keys, &valid);
        valid &= file->omission != OMISSION_NONE;
    }
    if (!valid || !files || !selection->root || !selection->list_text)
        return false;
    char *message = NULL;
    selection->list = list_parse(store_name(STORE_SELECTION), selection->list_text,
                                 strlen(selection->list_text), selection->root, &message);
    free(message);
    selection_index(selection);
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

static char *store_by_content(const char *dir, const char *prefix, const char *text,
                              struct error *error) {
    char *path =
        store_path_in(dir, STORE_LISTS, "%s%016" PRIx64 ".list", prefix, hash_text(0, text));
    if (access(path, R_OK) == 0 ||
        file_replace(path, (struct span){(const uint8_t *)text, strlen(text)}, error))
        return path;
    free(path);
    return NULL;
}

char *list_store(const char *dir, const char *text, struct error *error) {
    return store_by_content(dir, "", text, error);
}

// clang lists an ignore list in the dependency file unless its name has a '='. make would then stop
// once the results directory is gone.
char *ignorelist_store(const char *dir, const char *text, struct error *error) {
    return store_by_content(dir, "ignore=", text, error);
}

#include "cli/warm/watch_table.h"

#include "cli/base/file.h"
#include "cli/selection/scope.h"
#include "cli/source/language.h"
#include "cli/store/paths.h"
#include "cli/warm/includers.h"
#include "format/hash.h"
#include "intercept/watch.h"

#include <dirent.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct table {
    const struct selection *selection;
    const char *dir;
    uint64_t mode_key;
    const struct map *renewed;
    uint64_t key_of_unnamed_file;
    struct map files;      // that have an entry
    struct map valid_keys; // whose since files may stay
    ARRAY(struct watch_entry) entries;
    struct includers includers;
    struct map inheritances; // by the path of a source
};

// What a source takes from the selected headers that it includes.
struct inheritance {
    uint64_t key;
    bool is_renewed;
};

// A generated file that looked new would not be generated again. Once it is, it is new anyway.
static bool awaits_generator(const char *path, const struct stat *status) {
    static const char *const extensions[] = {".y",  ".yy", ".l",     ".ll",
                                             ".re", ".rl", ".gperf", ".in"};
    bool awaits = false;
    for (size_t i = 0; i <= LENGTH(extensions) && !awaits; i++) {
        char *input = i < LENGTH(extensions) ? with_extension(path, extensions[i])
                                             : concat(path, ".in", NULL);
        struct stat input_status;
        awaits = stat(input, &input_status) == 0 && input_status.st_mtime > status->st_mtime;
        free(input);
    }
    return awaits;
}

static uint64_t key_of_file(const struct selection *selection, const char *path) {
    struct strings names = {0};
    strings_add_all(&names, (char *[]){(char *)path, (char *)path, NULL});
    uint64_t key = scope_key(selection, &names);
    strings_free(&names);
    return key;
}

static void keep_key(struct table *table, uint64_t key) {
    *map_place(&table->valid_keys, &key, sizeof key) = table;
}

static void pass_to_includers(struct table *table, const char *header, uint64_t key) {
    struct strings sources = {0};
    includers_find(&table->includers, header, &sources);
    ARRAY_EACH (path, &sources) {
        void **place = map_place_text(&table->inheritances, *path);
        struct inheritance *heir = *place ? *place : (*place = xcalloc(1, sizeof *heir));
        heir->key += key;
        heir->is_renewed |= map_get_text(table->renewed, header) != NULL;
    }
    strings_free(&sources);
}

static void add_entry(struct table *table, const char *path, const struct stat *status,
                      uint64_t key, bool is_renewed) {
    *map_place_text(&table->files, path) = table;
    ARRAY_ADD(&table->entries, {status->st_ino, status->st_dev, key});
    if (!is_renewed)
        keep_key(table, key);
}

static void watch_includers(struct table *table) {
    ARRAY_EACH (entry, &table->inheritances) {
        const char *path = entry->key;
        const struct inheritance *heir = entry->value;
        struct stat status;
        if (!map_get_text(&table->files, path) && stat(path, &status) == 0 &&
            !awaits_generator(path, &status))
            add_entry(table, path, &status, hash_text(heir->key, path) | 1, heir->is_renewed);
    }
}

static void watch_file(struct table *table, const char *path) {
    struct stat status;
    if (map_get_text(&table->files, path) ||
        !list_may_select_file(table->selection->list, NULL, path) || stat(path, &status) != 0)
        return;
    uint64_t key = key_of_file(table->selection, path);
    if (key == table->key_of_unnamed_file || awaits_generator(path, &status))
        return;
    key = hash_bytes(key ^ table->mode_key, path, strlen(path)) | 1;
    add_entry(table, path, &status, key, map_get_text(table->renewed, path) != NULL);
    if (input_kind_of(path) == INPUT_OTHER)
        pass_to_includers(table, path, key);
}

static void watch_tree(struct table *table, const char *folder) {
    DIR *directory = equal(folder, table->dir) ? NULL : opendir(folder);
    for (struct dirent *entry; directory && (entry = readdir(directory));) {
        if (entry->d_name[0] == '.')
            continue;
        char *path = path_join(folder, entry->d_name);
        struct stat status;
        int type = entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 ? IFTODT(status.st_mode)
                                                                            : entry->d_type;
        if (type == DT_DIR)
            watch_tree(table, path);
        else if (type == DT_REG && language_of(path) >= LANGUAGE_C)
            watch_file(table, path);
        free(path);
    }
    if (directory)
        closedir(directory);
}

static bool has_file_rules(const struct selection *selection) {
    for (size_t i = 0; i < list_rule_count(selection->list); i++)
        if (list_rule(selection->list, i)->subject == LIST_FILES)
            return true;
    return false;
}

static void choose_output_keys(struct table *table, struct watch_header *header) {
    const struct selection *selection = table->selection;
    bool renews_objects = false;
    ARRAY_EACH (entry, table->renewed)
        renews_objects |= entry->key[0] && !map_get_text(&table->files, entry->key);
    if (selects_anywhere(selection)) {
        header->objects_key = hash_word(table->key_of_unnamed_file, table->mode_key) | 1;
        header->modules_key = header->objects_key; // some are compiled and linked in one call
        if (!renews_objects)
            keep_key(table, header->objects_key);
    }
    if (selection->hook == HOOK_ALWAYS && selection->mode != MODE_USE) {
        header->modules_key = hash_word(options_key(selection), header->objects_key) | 1;
        if (!map_get_text(table->renewed, "") && !(renews_objects && header->objects_key))
            keep_key(table, header->modules_key);
    }
}

static bool drop_since_files(const struct table *table, struct error *error) {
    char *folder = store_path(table->dir, STORE_SINCE);
    struct strings names = {0};
    bool listed = directory_make(folder, error) && directory_list(folder, &names, error);
    ARRAY_EACH (name, &names) {
        uint64_t key = strtoull(*name, NULL, 16);
        char *path = path_join(folder, *name);
        if (!map_get(&table->valid_keys, &key, sizeof key))
            unlink(path);
        free(path);
    }
    strings_free(&names);
    free(folder);
    return listed;
}

static int compare_entries(const void *a, const void *b) {
    return ORDER(((const struct watch_entry *)a)->inode, ((const struct watch_entry *)b)->inode);
}

bool watch_table_write(const struct selection *selection, const char *dir, uint64_t mode_key,
                       const struct map *renewed, struct error *error) {
    struct table table = {.selection = selection,
                          .dir = dir,
                          .mode_key = mode_key,
                          .renewed = renewed,
                          .includers = {.root = selection->root}};
    if (selects_anywhere(selection))
        table.key_of_unnamed_file = key_of_file(selection, "/\1");
    ARRAY_EACH (file, &selection->files)
        watch_file(&table, file->path);
    if (selection->origin == SELECTION_LIST && has_file_rules(selection))
        watch_tree(&table, selection->root);
    watch_includers(&table);
    ARRAY_SORT(&table.entries, compare_entries);

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct watch_header header = {
        .version = WATCH_VERSION, .seconds = now.tv_sec, .nanoseconds = now.tv_nsec};
    choose_output_keys(&table, &header);
    struct buffer bytes = {0};
    buffer_add(&bytes, &header, sizeof header);
    ARRAY_EACH (entry, &table.entries)
        buffer_add(&bytes, entry, sizeof *entry);
    char *path = store_path(dir, STORE_WATCH_TABLE);
    bool written =
        drop_since_files(&table, error) && file_replace(path, buffer_span(&bytes), error);
    free(path);
    buffer_free(&bytes);
    includers_free(&table.includers);
    map_free(&table.inheritances, free);
    map_free(&table.valid_keys, NULL);
    map_free(&table.files, NULL);
    ARRAY_FREE(&table.entries);
    return written;
}

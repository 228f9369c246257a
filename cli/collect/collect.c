#include "cli/collect/collect.h"

#include "cli/base/file.h"
#include "cli/store/collected.h"
#include "cli/store/paths.h"
#include "cli/store/rejected.h"

#include <unistd.h>

static void set_damaged_files_aside(struct collection *collection) {
    ARRAY_EACH (file, &collection->profile_index.bad_files) {
        struct error error = {0};
        if (file->fault == FILE_DAMAGED &&
            reject_file(collection->dir, file->path, file->reason, false, &error)) {
            char *reason = file->reason;
            file->reason = xasprintf("%s\nit was set aside in %s/%s", reason, collection->dir,
                                     store_name(STORE_REJECTED));
            free(reason);
        }
        collection_add_failure(collection, &error);
    }
}

static void keep_records(struct collection *collection) {
    struct error error = {0};
    if (build_index_list_stored(&collection->build_index, &error)) {
        build_index_harvest(&collection->build_index, &collection->profile_index);
        build_index_store(&collection->build_index, &error);
    }
    collection_add_failure(collection, &error);
}

// What this collection did not write is out of date.
static void clear_leftovers(struct collection *collection) {
    char *folder = store_path(collection->dir, STORE_COLLECTED);
    struct strings present = {0}, *wanted = &collection->names;
    struct error error = {0};
    strings_sort_unique(wanted);
    directory_list(folder, &present, &error);
    ARRAY_EACH (name, &present) {
        if (!is_collected_name(*name) || ARRAY_FIND(kept, wanted, strcmp(*kept, *name)))
            continue;
        char *path = path_join(folder, *name);
        tree_remove(path, &error);
        free(path);
    }
    collection_add_failure(collection, &error);
    strings_free(&present);
    free(folder);
}

static bool all_were_read(const struct profile_index *profile_index) {
    ARRAY_EACH (file, &profile_index->bad_files)
        if (file->fault == FILE_UNREADABLE)
            return false;
    return true;
}

bool collection_make(const char *dir, bool with_profdata, struct collection *collection,
                     struct error *error) {
    *collection = (struct collection){.dir = dir, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!build_index_load(dir, &collection->build_index, error) ||
        !profile_index_load(dir, NULL, &collection->profile_index, error))
        return false;
    set_damaged_files_aside(collection);
    keep_records(collection);
    collect_profraw(collection);
    if (with_profdata && !collection->failures.count)
        collect_profdata(collection);
    collect_gcda(collection);
    collect_markers(collection);
    if (!collection->failures.count && all_were_read(&collection->profile_index))
        clear_leftovers(collection);
    strings_sort_unique(&collection->failures);
    return true;
}

void collection_free(struct collection *collection) {
    build_index_free(&collection->build_index);
    profile_index_free(&collection->profile_index);
    strings_free(&collection->names);
    strings_free(&collection->failures);
}

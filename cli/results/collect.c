#include "cli/results/collect.h"

#include "cli/base/file.h"
#include "cli/base/results_dir.h"
#include "cli/results/findings.h"
#include "cli/results/import.h"
#include "cli/results/rejected.h"
#include "cli/results/shards.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int results_lock(const char *dir) {
    int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

static void set_damaged_files_aside(struct collection *collection) {
    ARRAY_EACH (file, &collection->survey.bad_files) {
        struct error error = {0};
        if (file->fault == FILE_DAMAGED &&
            reject_file(collection->dir, file->path, file->reason, false, &error)) {
            char *reason = file->reason;
            file->reason =
                xasprintf("%s\nit was set aside in %s/" REJECTED_FOLDER, reason, collection->dir);
            free(reason);
        }
        collection_add_failure(collection, &error);
    }
}

static void keep_records(struct collection *collection) {
    struct error error = {0};
    if (built_list_stored(&collection->built, &error)) {
        built_harvest(&collection->built, &collection->survey);
        built_store(&collection->built, &error);
    }
    collection_add_failure(collection, &error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// What this collection did not write is out of date.
static void clear_leftovers(struct collection *collection) {
    char *folder = path_join(collection->dir, COLLECTED_FOLDER);
    struct strings present = {0}, *wanted = &collection->names;
    struct error error = {0};
    strings_sort_unique(wanted);
    directory_list(folder, &present, &error);
    ARRAY_EACH (name, &present) {
        if (!is_collected_name(*name) ||
            (wanted->count &&
             bsearch(name, wanted->items, wanted->count, sizeof *name, compare_names)))
            continue;
        char *path = path_join(folder, *name);
        tree_remove(path, &error);
        free(path);
    }
    collection_add_failure(collection, &error);
    strings_free(&present);
    free(folder);
}

static bool all_were_read(const struct survey *survey) {
    ARRAY_EACH (file, &survey->bad_files)
        if (file->fault == FILE_UNREADABLE)
            return false;
    return true;
}

bool collection_make(const char *dir, bool with_profdata, struct collection *collection,
                     struct error *error) {
    *collection = (struct collection){.dir = dir, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!built_load(dir, &collection->built, error) ||
        !survey_take(dir, NULL, &collection->survey, error))
        return false;
    set_damaged_files_aside(collection);
    keep_records(collection);
    collect_profraw(collection);
    if (with_profdata && !collection->failures.count)
        collect_profdata(collection);
    collect_gcda(collection);
    collect_markers(collection);
    if (!collection->failures.count && all_were_read(&collection->survey))
        clear_leftovers(collection);
    strings_sort_unique(&collection->failures);
    return true;
}

void collection_free(struct collection *collection) {
    built_free(&collection->built);
    survey_free(&collection->survey);
    strings_free(&collection->names);
    strings_free(&collection->failures);
}

static bool collect_locked(const char *dir, bool expects_all_shards, struct error *error) {
    struct collection collection;
    bool ok = collection_make(dir, true, &collection, error);
    if (ok) {
        struct strings *problems = &collection.failures;
        find_problems(&collection.survey, problems);
        if (expects_all_shards)
            find_missing_shards(&collection.survey, problems);
        if (!problems->count && !collection.names.count && survey_is_empty(&collection.survey))
            strings_adopt(problems, describe_no_results(dir));
        ok = fail_with_problems(problems, error);
    }
    collection_free(&collection);
    return ok;
}

static bool import_and_collect(const char *dir, const struct strings *shards, struct error *error) {
    if (shards->count && !results_dir_create(dir, error))
        return false;
    int lock = results_lock(dir);
    bool ok = (!shards->count || import_shards(dir, shards, error)) &&
              collect_locked(dir, shards->count, error);
    if (lock >= 0)
        close(lock);
    return ok;
}

static int run_collect(const struct arguments *arguments, struct error *error) {
    char *dir = results_dir_find(arguments);
    bool ok = import_and_collect(dir, &arguments->operands, error);
    free(dir);
    return ok ? STATUS_OK : (int)error->status;
}

const struct command collect_command = {
    .name = "collect",
    .summary = "turn results, also other machines', into ordinary profiles",
    .usage = "[DIR...]",
    .description =
        "Writes .profraw, .profdata and .gcda files and empty markers for stock tools.\n"
        "They go to collected/ in the results directory, except that a .gcda goes beside\n"
        "its .gcno if that exists. It needs no binaries, is safe while programs run, and\n"
        "can be repeated. A damaged file is moved to rejected/ with its reason.\n"
        "\n"
        "Each DIR is the results directory of a shard, or holds such directories or stock\n"
        "profiles. Its results are copied in, and count once however often it is given.\n"
        "A shard that is missing, empty or from another build exits 3.",
    .examples = "profctl collect\n"
                "profctl collect shard-1 shard-2 && profctl report",
    .operands = OPERANDS_FILES,
    .run = run_collect,
};

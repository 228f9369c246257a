#include "cli/results/unseen_compiles.h"

#include "cli/base/tree.h"
#include "cli/elf/source_names.h"
#include "cli/source/language.h"
#include "cli/store/build_log.h"
#include "cli/store/saved_selection.h"
#include "cli/store/step.h"
#include "select/path.h"

#include <sys/stat.h>

struct census {
    struct timespec start;
    bool has_tool;
    bool has_compile;    // in this build
    struct map compiled; // the names, without directories, of the sources that profctl saw compiled
    struct map unread;   // those of the selected files that it did not
};

static bool is_since(const char *path, struct timespec start) {
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_mtim.tv_sec > start.tv_sec ||
            (status.st_mtim.tv_sec == start.tv_sec && status.st_mtim.tv_nsec >= start.tv_nsec));
}

static void take_census(const struct selection *selection, const char *dir, struct census *census) {
    struct steps steps = {0};
    struct map read = {0};
    steps_load(dir, &steps, NULL);
    ARRAY_EACH (step, &steps) {
        ARRAY_EACH (path, &step->files)
            *map_place_text(&read, *path) = census;
        ARRAY_EACH (path, &step->sources)
            *map_place_text(&census->compiled, lbasename(*path)) = census;
        char *entry = step->compiles && !census->has_compile ? step_path(dir, step->output) : NULL;
        census->has_compile |= entry && is_since(entry, census->start);
        free(entry);
    }
    ARRAY_EACH (file, &selection->files)
        if (!map_get_text(&read, file->path))
            *map_place_text(&census->unread, lbasename(file->path)) = census;
    map_free(&read, NULL);
    steps_free(&steps);
}

// make and Ninja rebuild an old object of a selected source. Another tool may have kept it.
static bool may_be_output(const char *path, enum tree_entry entry, const void *context) {
    const struct census *census = context;
    if (entry != TREE_FILE)
        return entry == TREE_DIRECTORY && !ends_with(path, "/.git");
    return language_of(path) < LANGUAGE_C && (!census->has_tool || is_since(path, census->start));
}

// A new program may be made of old objects, so it speaks only of the selected files.
static char *doubt_from(const struct census *census, const char *path, const char *root) {
    struct source_names found = {0};
    elf_source_names(path, &found);
    bool is_new_object =
        found.type == ELF_OBJECT && !ends_with(path, ".a") && is_since(path, census->start);
    char *doubt = NULL;
    ARRAY_EACH (name, &found.names)
        if (!doubt && !map_get_text(&census->compiled, name->key) &&
            (is_new_object
                 ? file_role_of(name->key) == FILE_ROLE_UNIT && language_of(name->key) >= LANGUAGE_C
                 : (found.type == ELF_OBJECT || !census->has_tool || !census->has_compile) &&
                       map_get_text(&census->unread, name->key)))
            doubt = xasprintf("%s was made from %s by a compiler that profctl did not see\n"
                              "put 'profctl cc' in front of that compiler, or build from clean",
                              path_below(path, root) ? path_below(path, root) : path, name->key);
    map_free(&found.names, NULL);
    return doubt;
}

static char *search_outputs(const struct census *census, const char *root) {
    struct strings paths = {0};
    char *here = path_canonical(".", NULL), *doubt = NULL;
    tree_list(root, may_be_output, census, &paths, NULL);
    if (!equal(here, root) && !path_below(here, root))
        tree_list(here, may_be_output, census, &paths, NULL);
    for (size_t i = 0; !doubt && i < paths.count; i++)
        doubt = doubt_from(census, paths.items[i], root);
    strings_free(&paths);
    free(here);
    return doubt;
}

void conclude_build(const struct selection *selection, const char *dir, int status) {
    if (!selection_is_saved(dir))
        return;
    struct census census = {.start = build_start_time(dir), .has_tool = build_tool_was_seen(dir)};
    take_census(selection, dir, &census);
    struct build_log log = {.status = status};
    if (status)
        log.doubt = xasprintf("the command failed with status %d", status);
    else if (!census.has_tool && !census.has_compile)
        log.doubt = xstrdup("the command ran no make, Ninja or compiler that profctl saw\n"
                            "have it build the code; see 'profctl help build'");
    else if (census.unread.count)
        log.doubt = search_outputs(&census, selection->root);
    log.saw_all = !log.doubt;
    build_log_write(dir, &log, NULL);
    free(log.doubt);
    map_free(&census.compiled, NULL);
    map_free(&census.unread, NULL);
}

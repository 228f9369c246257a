#include "cli/results/unseen_compiles.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/elf/source_names.h"
#include "cli/results/source_copies.h"
#include "cli/source/language.h"
#include "cli/store/build_log.h"
#include "cli/store/saved_selection.h"
#include "cli/store/step.h"
#include "intercept/contents.h"
#include "select/path.h"

#include <sys/stat.h>

// A checkout gives its files about one time. What a build makes from them comes later.
enum { CHECKOUT_SECONDS = 2 };

struct census {
    const struct selection *selection;
    struct timespec start;
    bool has_compile;    // in this build
    struct map compiled; // the names, without directories, of the sources that profctl saw compiled
    struct map unread;   // the paths of the selected files that no compiler read, by such names
    bool has_unread_unit;
    time_t oldest_unread;
    struct map namesakes; // the names of those that other sources have too
};

static bool is_since(struct timespec time, struct timespec start) {
    return time.tv_sec > start.tv_sec ||
           (time.tv_sec == start.tv_sec && time.tv_nsec >= start.tv_nsec);
}

// Unlike the other times, no program can set this one back.
static struct timespec changed_at(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return status.st_ctim;
}

static bool is_unit(const char *path) {
    return file_role_of(path) == FILE_ROLE_UNIT && language_of(path) >= LANGUAGE_C;
}

static void take_census(const char *dir, struct census *census) {
    struct steps steps = {0};
    struct map read = {0};
    steps_load(dir, &steps, NULL);
    ARRAY_EACH (step, &steps) {
        ARRAY_EACH (path, &step->files)
            *map_place_text(&read, *path) = census;
        ARRAY_EACH (path, &step->sources)
            *map_place_text(&census->compiled, lbasename(*path)) = census;
        char *entry = step->compiles && !census->has_compile ? step_path(dir, step->output) : NULL;
        census->has_compile |= entry && is_since(changed_at(entry), census->start);
        free(entry);
    }
    census->oldest_unread = census->start.tv_sec;
    ARRAY_EACH (file, &census->selection->files) {
        if (map_get_text(&read, file->path))
            continue;
        void **paths = map_place_text(&census->unread, lbasename(file->path));
        strings_add(*paths ? *paths : (*paths = xcalloc(1, sizeof(struct strings))), file->path);
        census->has_unread_unit |= is_unit(file->path);
        time_t time = changed_at(file->path).tv_sec;
        census->oldest_unread = time < census->oldest_unread ? time : census->oldest_unread;
    }
    map_free(&read, NULL);
    steps_free(&steps);
}

static bool is_outside_git_dir(const char *path, enum tree_entry entry, const void *context) {
    (void)context;
    return entry != TREE_LINK_TO_FILE && !ends_with(path, "/.git");
}

static bool is_selected(const struct census *census, const char *path) {
    return ARRAY_FIND(file, &census->selection->files, strcmp(file->path, path));
}

static const char *shown(const struct census *census, const char *path) {
    const char *name = path_below(path, census->selection->root);
    return name ? name : path;
}

// With unix/thread.c beside win/thread.c, an object is of the one whose folder its path names.
static bool may_be_of(const struct census *census, const char *output, const char *source) {
    if (!map_get_text(&census->namesakes, lbasename(source)))
        return true;
    char *folder = path_parent(source), *place = path_parent(output);
    bool may_be = equal(folder, place) || (!equal(folder, census->selection->root) &&
                                           strstr(shown(census, output), lbasename(folder)));
    free(place);
    free(folder);
    return may_be;
}

// What another profctl made from today's text belongs to another build.
static const char *unread_source_of(const struct census *census, const char *output,
                                    const char *name) {
    const struct strings *paths = map_get_text(&census->unread, name);
    for (size_t i = 0; paths && i < paths->count; i++)
        if (may_be_of(census, output, paths->items[i]) &&
            !(is_since(changed_at(output), changed_at(paths->items[i])) && is_instrumented(output)))
            return paths->items[i];
    return NULL;
}

static char *doubt_from_output(const struct census *census, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    bool is_new = is_since(status.st_mtim, census->start);
    bool may_be_compiled = status.st_mode & S_IXUSR || names_build_output(path);
    struct source_names found = {0};
    if (is_new || (may_be_compiled && census->has_unread_unit))
        elf_source_names(path, &found);
    // Any compiler that escaped may have read a selected header. An archive has old members too.
    bool is_new_object = is_new && found.type == ELF_OBJECT && !ends_with(path, ".a");
    const char *source = NULL;
    for (size_t i = 0; !source && i < found.names.count; i++) {
        const char *name = found.names.items[i].key;
        if (!map_get_text(&census->compiled, name))
            source = is_new_object && is_unit(name) ? name : unread_source_of(census, path, name);
    }
    char *doubt =
        source
            ? xasprintf("%s was made from %s by a compiler that profctl did not see\n%s",
                        shown(census, path), shown(census, source),
                        is_new
                            ? "put 'profctl cc' in front of that compiler"
                            : "have the command build it, or remove it if it is of another build")
            : NULL;
    map_free(&found.names, NULL);
    return doubt;
}

static char *doubt_from_copy(const struct census *census, const struct originals *originals,
                             const char *path) {
    struct timespec time = changed_at(path);
    bool is_later =
        is_since(time, census->start) || time.tv_sec > census->oldest_unread + CHECKOUT_SECONDS;
    const char *original =
        is_later && !is_selected(census, path) ? originals_find_in(originals, path) : NULL;
    return original
               ? xasprintf("%s holds a copy of %s, whose lines profctl cannot measure there\n"
                           "compile the source itself, or start its copy with a #line directive",
                           shown(census, path), shown(census, original))
               : NULL;
}

static char *search_tree(struct census *census) {
    const char *root = census->selection->root;
    struct strings paths = {0};
    struct originals originals = {0};
    char *here = path_canonical(".", NULL), *doubt = NULL;
    tree_list(root, is_outside_git_dir, NULL, &paths, NULL);
    if (!equal(here, root) && !path_below(here, root))
        tree_list(here, is_outside_git_dir, NULL, &paths, NULL);
    strings_sort_unique(&paths);
    ARRAY_EACH (entry, &census->unread)
        ARRAY_EACH (path, (struct strings *)entry->value)
            originals_add(&originals, *path);
    ARRAY_EACH (path, &paths) {
        const struct strings *unread = map_get_text(&census->unread, lbasename(*path));
        if (unread && !strings_contain(unread, *path))
            *map_place_text(&census->namesakes, lbasename(*path)) = census;
    }
    for (size_t i = 0; !doubt && i < paths.count; i++)
        doubt = language_of(paths.items[i]) >= LANGUAGE_C
                    ? doubt_from_copy(census, &originals, paths.items[i])
                    : doubt_from_output(census, paths.items[i]);
    originals_free(&originals);
    strings_free(&paths);
    free(here);
    return doubt;
}

void conclude_build(const struct selection *selection, const char *dir, int status) {
    if (!selection_is_saved(dir))
        return;
    struct census census = {.selection = selection, .start = build_start_time(dir)};
    take_census(dir, &census);
    struct build_log log = {.status = status};
    if (status)
        log.doubt = xasprintf("the command failed with status %d", status);
    else if (!census.has_compile && !build_tool_was_seen(dir))
        log.doubt =
            xstrdup("the command compiled nothing, and no make or Ninja looked at an object\n"
                    "have it build the code as well as test it; see 'profctl help build'");
    else if (census.unread.count)
        log.doubt = search_tree(&census);
    log.saw_all = !log.doubt;
    build_log_write(dir, &log, NULL);
    free(log.doubt);
    map_free(&census.compiled, NULL);
    map_free(&census.unread, strings_destroy);
    map_free(&census.namesakes, NULL);
}

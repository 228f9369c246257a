#include "cli/selection/sources.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/base/window.h"
#include "cli/selection/omission.h"
#include "cli/source/code_look.h"
#include "cli/source/language.h"

enum { HEAD_SIZE = 16 << 10, SMALL_TEXT_LIMIT = 1 << 20 };

static bool is_named(struct sources *sources, enum naming naming, const char *path) {
    struct map *names = &sources->named[naming];
    if (!sources->searched[naming])
        include_lines_find(sources->root, naming, names);
    sources->searched[naming] = true;
    for (const char *end = path; end; end = strchr(end, '/')) {
        end += *end == '/';
        if (map_get_text(names, end))
            return true;
    }
    return false;
}

// Returns the size of the whole file.
static uint64_t read_head(const char *path, struct buffer *head) {
    struct window file;
    char block[HEAD_SIZE];
    uint64_t size = window_open(&file, path, NULL) ? file.size : 0;
    size_t wanted = size < HEAD_SIZE ? size : HEAD_SIZE;
    buffer_add(head, block, wanted && window_read(file, 0, block, wanted, NULL) ? wanted : 0);
    window_close(&file);
    return size;
}

// Such as a.c~ or a.c.old beside a.c, or the a.i that was made from it.
static bool is_copy_of_source(const char *path) {
    const char *name = lbasename(path);
    bool is_copy =
        *name == '#' || ends_with(name, "~") || file_role_of(name) == FILE_ROLE_PREPROCESSED;
    for (const char *dot = name; !is_copy && *dot && (dot = strchr(dot + 1, '.'));) {
        char *original = xstrndup(path, dot - path);
        is_copy = language_of(original) >= LANGUAGE_C && file_is_regular(original);
        free(original);
    }
    return is_copy;
}

// A search of the tree is dear, so a name such as README.md gets one only if its text is code.
static enum file_kind find_kind(struct sources *sources, const char *path) {
    enum language language = language_of(path);
    if (language >= LANGUAGE_C)
        return FILE_SOURCE;
    struct buffer head = {0};
    uint64_t size = read_head(path, &head);
    bool is_binary = text_is_binary(&head), is_code = looks_like_code(&head);
    bool is_sure = is_code && is_surely_code(&head);
    buffer_free(&head);
    bool is_unknown = language == LANGUAGE_UNKNOWN && (is_code || !is_binary);
    bool is_source = (is_unknown && is_sure && !is_copy_of_source(path)) ||
                     ((is_unknown || is_code) && is_named(sources, NAMED_BY_INCLUDE, path)) ||
                     (is_code && is_named(sources, NAMED_BY_MACRO, path));
    return is_source                 ? FILE_SOURCE
           : is_binary               ? FILE_BINARY
           : size > SMALL_TEXT_LIMIT ? FILE_LARGE_TEXT
           : is_code                 ? FILE_LIKE_CODE
                                     : FILE_TEXT;
}

enum file_kind sources_kind_of(struct sources *sources, const char *path) {
    static enum file_kind kinds[] = {FILE_SOURCE, FILE_LIKE_CODE, FILE_TEXT, FILE_LARGE_TEXT,
                                     FILE_BINARY};
    void **known = map_place_text(&sources->kinds, path);
    if (!*known)
        *known = &kinds[find_kind(sources, path)];
    return *(enum file_kind *)*known;
}

void sources_free(struct sources *sources) {
    for (enum naming naming = 0; naming < NAMING_COUNT; naming++)
        map_free(&sources->named[naming], NULL);
    map_free(&sources->kinds, NULL);
    map_free(&sources->build_trees, NULL);
}

static const char *const build_marks[] = {"CMakeCache.txt",
                                          "meson-private",
                                          "config.status",
                                          "args.gn",
                                          "CACHEDIR.TAG",
                                          "pyvenv.cfg",
                                          NULL};
static bool answers[] = {false, true};

static bool holds_any(const char *directory, const char *const *names) {
    while (*names && !directory_has(directory, *names))
        names++;
    return *names != NULL;
}

static bool is_build_tree(const char *directory) {
    static const char *const always[] = {"CMakeFiles", ".pc", "autom4te.cache", NULL};
    static const char *const inputs[] = {"CMakeLists.txt", "meson.build", "configure", NULL};
    return name_index(always, lbasename(directory)) >= 0 ||
           (holds_any(directory, build_marks) && !holds_any(directory, inputs));
}

void sources_note_tracked(struct sources *sources, const char *top, const char *name) {
    const char *last = lbasename(name);
    if (last == name || name_index(build_marks, last) < 0)
        return;
    char *directory = xasprintf("%s/%.*s", top, (int)(last - 1 - name), name);
    *map_place_text(&sources->build_trees, directory) = &answers[false];
    free(directory);
}

bool is_by_product(struct sources *sources, const char *top, const char *name) {
    bool found = names_build_output(name);
    for (const char *slash = name; !found && (slash = strchr(slash + 1, '/'));) {
        char *directory = xasprintf("%s/%.*s", top, (int)(slash - name), name);
        void **known = map_place_text(&sources->build_trees, directory);
        if (!*known)
            *known = &answers[is_build_tree(directory)];
        found = *(bool *)*known;
        free(directory);
    }
    return found;
}

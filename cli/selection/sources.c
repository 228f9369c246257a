#include "cli/selection/sources.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/base/window.h"
#include "cli/selection/code_look.h"
#include "cli/selection/include_lines.h"
#include "cli/selection/omission.h"
#include "cli/source/language.h"

enum { HEAD_SIZE = 16 << 10, SMALL_TEXT_LIMIT = 1 << 20 };

static void add_name(const char *name, bool is_macro, void *context) {
    struct sources *sources = context;
    *map_place_text(is_macro ? &sources->defined : &sources->included, name) = sources;
}

static bool is_named_in(struct sources *sources, const struct map *names, const char *path) {
    if (!sources->searched)
        include_lines_visit(sources->root, add_name, sources);
    sources->searched = true;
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

// A search of the tree is dear, so a name such as README.md gets one only if its text is code.
static enum file_kind find_kind(struct sources *sources, const char *path) {
    enum language language = language_of(path);
    if (language >= LANGUAGE_C)
        return FILE_SOURCE;
    struct buffer head = {0};
    uint64_t size = read_head(path, &head);
    bool is_binary = text_is_binary(&head), is_code = looks_like_code(&head);
    bool is_program = starts_with(head.data, "\177ELF");
    buffer_free(&head);
    bool is_source =
        language == LANGUAGE_UNKNOWN
            ? is_code || (!is_program && is_named_in(sources, &sources->included, path))
            : is_code && (is_named_in(sources, &sources->included, path) ||
                          is_named_in(sources, &sources->defined, path));
    return is_source                 ? FILE_SOURCE
           : is_binary               ? FILE_BINARY
           : size > SMALL_TEXT_LIMIT ? FILE_LARGE_TEXT
                                     : FILE_TEXT;
}

enum file_kind sources_kind_of(struct sources *sources, const char *path) {
    static enum file_kind kinds[] = {FILE_SOURCE, FILE_TEXT, FILE_LARGE_TEXT, FILE_BINARY};
    void **known = map_place_text(&sources->kinds, path);
    if (!*known)
        *known = &kinds[find_kind(sources, path)];
    return *(enum file_kind *)*known;
}

void sources_free(struct sources *sources) {
    map_free(&sources->included, NULL);
    map_free(&sources->defined, NULL);
    map_free(&sources->kinds, NULL);
    map_free(&sources->build_trees, NULL);
}

static bool holds_any(const char *directory, const char *const *names) {
    while (*names && !directory_has(directory, *names))
        names++;
    return *names != NULL;
}

static bool is_build_tree(const char *directory) {
    static const char *const always[] = {"CMakeFiles", ".pc", "autom4te.cache", NULL};
    static const char *const outputs[] = {"CMakeCache.txt",
                                          "meson-private",
                                          "config.status",
                                          "args.gn",
                                          "CACHEDIR.TAG",
                                          "pyvenv.cfg",
                                          NULL};
    static const char *const inputs[] = {"CMakeLists.txt", "meson.build", "configure", NULL};
    return name_index(always, lbasename(directory)) >= 0 ||
           (holds_any(directory, outputs) && !holds_any(directory, inputs));
}

bool is_by_product(struct sources *sources, const char *top, const char *name) {
    static bool answers[] = {false, true};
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

#include "cli/selection/sources.h"

#include "cli/base/tree.h"
#include "cli/selection/include_lines.h"
#include "cli/source/language.h"

static void add_included_name(const char *file, const char *name, void *sources) {
    (void)file;
    *map_place_text(&((struct sources *)sources)->included, name) = sources;
}

bool sources_contain(struct sources *sources, const char *name) {
    enum language language = language_of(name);
    if (language != LANGUAGE_UNKNOWN)
        return language != LANGUAGE_OTHER;
    if (!sources->searched)
        include_lines_visit(sources->root, add_included_name, sources);
    sources->searched = true;
    for (const char *end = name; end; end = strchr(end, '/')) {
        end += *end == '/';
        if (map_get_text(&sources->included, end))
            return true;
    }
    return false;
}

void sources_free(struct sources *sources) {
    map_free(&sources->included, NULL);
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

bool is_by_product(const char *root, const char *name) {
    bool found = false;
    for (const char *slash = name; !found && (slash = strchr(slash + 1, '/'));) {
        char *directory = xasprintf("%s/%.*s", root, (int)(slash - name), name);
        found = is_build_tree(directory);
        free(directory);
    }
    return found;
}

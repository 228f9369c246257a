#include "cli/selection/sources.h"

#include "cli/base/tree.h"
#include "cli/selection/git.h"
#include "cli/source/language.h"

static void add_included_name(struct sources *sources, const char *line) {
    const char *name = line + strcspn(line, "\"<'") + 1;
    size_t length = strcspn(name, "\">'\n");
    // Which directory the name starts from is not known here.
    for (const char *up; (up = memmem(name, length, "./", 2));) {
        length -= up + 2 - name;
        name = up + 2;
    }
    *map_place(&sources->included, name, length) = sources;
}

static void search_includes(struct sources *sources) {
    struct repository tree = {.top = (char *)sources->root};
    struct buffer lines = {0};
    struct error ignored = {0};
    // Finding nothing counts as a failure for grep.
    GIT(&tree, &lines, &ignored, "grep", "--no-index", "--exclude-standard", "-I", "-h", "-E",
        "--no-color", "--no-line-number", "--no-column", "-e",
        "^[[:space:]]*#?[[:space:]]*(include|INCLUDE)[[:space:]]*[\"<']");
    char *rest = lines.data;
    for (const char *line; rest && (line = strsep(&rest, "\n"));)
        if (strpbrk(line, "\"<'"))
            add_included_name(sources, line);
    error_clear(&ignored);
    buffer_free(&lines);
    sources->searched = true;
}

bool sources_contain(struct sources *sources, const char *name) {
    enum language language = language_of(name);
    if (language != LANGUAGE_UNKNOWN)
        return language != LANGUAGE_OTHER;
    if (!sources->searched)
        search_includes(sources);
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

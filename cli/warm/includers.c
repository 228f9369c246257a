#include "cli/warm/includers.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/selection/include_lines.h"
#include "cli/toolchain/call.h"
#include "select/path.h"

// CMake and Automake track headers.
static bool has_own_makefile(const char *folder) {
    return (directory_has(folder, "Makefile") || directory_has(folder, "GNUmakefile") ||
            directory_has(folder, "makefile")) &&
           !directory_has(folder, "CMakeFiles") && !directory_has(folder, "Makefile.am");
}

static bool is_below_own_makefile(const char *root, const char *path) {
    char *folder = xstrdup(path);
    bool found = false;
    while (!found && path_below(folder, root) && !equal(folder, root)) {
        char *parent = path_parent(folder);
        free(folder);
        folder = parent;
        found = has_own_makefile(folder);
    }
    free(folder);
    return found;
}

static void add_include(const char *file, const char *name, void *context) {
    struct includers *includers = context;
    void **files = map_place_text(&includers->by_name, name);
    if (!*files)
        *files = xcalloc(1, sizeof(struct strings));
    strings_adopt(*files, path_join(includers->root, file));
}

static void add_direct_includers(const struct includers *includers, const char *path,
                                 struct map *seen, struct strings *found) {
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        const struct strings *files = map_get_text(&includers->by_name, slash + 1);
        for (size_t i = 0; files && i < files->count; i++) {
            void **place = map_place_text(seen, files->items[i]);
            if (!*place)
                strings_add(found, files->items[i]);
            *place = seen;
        }
    }
}

void includers_find(struct includers *includers, const char *header, struct strings *sources) {
    if (!is_below_own_makefile(includers->root, header))
        return;
    if (!includers->searched)
        include_lines_visit(includers->root, add_include, includers);
    includers->searched = true;
    struct map seen = {0};
    struct strings found = {0};
    add_direct_includers(includers, header, &seen, &found);
    for (size_t i = 0; i < found.count; i++) {
        add_direct_includers(includers, found.items[i], &seen, &found);
        if (input_kind_of(found.items[i]) != INPUT_OTHER)
            strings_add(sources, found.items[i]);
    }
    strings_free(&found);
    map_free(&seen, NULL);
}

void includers_free(struct includers *includers) {
    ARRAY_EACH (entry, &includers->by_name)
        strings_free(entry->value);
    map_free(&includers->by_name, free);
}

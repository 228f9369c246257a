#include "cli/warm/source_tree.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "select/path.h"

#include <ctype.h>
#include <strings.h>

enum { SOURCE_SIZE_LIMIT = 256 << 20 };

static bool is_visible(const char *path, enum tree_entry entry, const void *context) {
    (void)context;
    return entry != TREE_DIRECTORY || *lbasename(path) != '.';
}

static void walk(struct source_tree *tree, const char *folder) {
    ARRAY_EACH (done, &tree->walked)
        if (equal(folder, *done) || path_below(folder, *done))
            return;
    // A build may run in /, or in a directory that has far more than the project.
    if (path_below(tree->root, folder))
        return;
    strings_add(&tree->walked, folder);
    struct strings paths = {0};
    tree_list(folder, is_visible, NULL, &paths, NULL);
    ARRAY_EACH (path, &paths) {
        void **namesakes = map_place_text(&tree->by_name, lbasename(*path));
        strings_add(*namesakes ? *namesakes : (*namesakes = xcalloc(1, sizeof paths)), *path);
    }
    strings_free(&paths);
}

// How many of the source's directories the target has too, and one more if it lies beside it.
static size_t likeness(const char *source, const char *target) {
    size_t count = 0, folder_length = lbasename(source) - source;
    for (const char *slash = source, *next; (next = strchr(slash + 1, '/')); slash = next)
        count += memmem(target, strlen(target), slash, next + 1 - slash) != NULL;
    return count + (lbasename(target) == target + folder_length &&
                    memcmp(source, target, folder_length) == 0);
}

static bool has_ending(const char *path, const char *name) {
    return ends_with(path, name) && strlen(path) > strlen(name) &&
           path[strlen(path) - strlen(name) - 1] == '/';
}

void source_tree_find(struct source_tree *tree, const char *cwd, const char *name,
                      const char *target, struct strings *paths) {
    walk(tree, tree->root);
    walk(tree, cwd);
    for (const char *dots; (dots = strstr(name, "./"));)
        name = dots + 2;
    const struct strings *namesakes = map_get_text(&tree->by_name, lbasename(name));
    if (!namesakes)
        return;
    size_t best = 0;
    ARRAY_EACH (path, namesakes)
        if (target && has_ending(*path, name) && likeness(*path, target) > best)
            best = likeness(*path, target);
    ARRAY_EACH (path, namesakes)
        if (has_ending(*path, name) && (!target || likeness(*path, target) == best))
            strings_adopt(paths, path_canonical_from(*path, tree->root));
}

// The name of the file that the line refers to, or NULL. Fortran's `include` has no #.
static char *name_in_line(const char *line, bool with_headers) {
    line += strspn(line, " \t");
    bool is_directive = *line == '#';
    line += is_directive + strspn(line + is_directive, " \t");
    bool is_position = is_directive && (isdigit((unsigned char)*line) || starts_with(line, "line"));
    bool is_header = strncasecmp(line, "include", strlen("include")) == 0 ||
                     (is_directive && (starts_with(line, "import") || starts_with(line, "define")));
    if (!is_position && !(with_headers && is_header))
        return NULL;
    line += strcspn(line, "\"<'");
    size_t length = *line ? strcspn(line + 1, "\">'") : 0;
    return length && line[1 + length] ? xstrndup(line + 1, length) : NULL;
}

static void scan(struct source_tree *tree, const char *cwd, const char *path, bool with_headers,
                 struct strings *found) {
    struct buffer text = {0};
    char *folder = path_parent(path), *rest = NULL;
    if (file_is_regular(path) && file_read(path, SOURCE_SIZE_LIMIT, &text, NULL))
        rest = text.data + (starts_with(text.data, "\xef\xbb\xbf") ? 3 : 0);
    if (rest && !with_headers && !strstr(rest, "#line") && !strstr(rest, "# "))
        rest = NULL;
    struct map seen = {0};
    for (char *line; (line = strsep(&rest, "\r\n"));) {
        char *name = name_in_line(line, with_headers);
        if (name && !map_get_text(&seen, name)) {
            *map_place_text(&seen, name) = &seen;
            char *beside = path_join(folder, name);
            if (file_is_regular(beside))
                strings_adopt(found, path_canonical_from(beside, tree->root));
            else
                source_tree_find(tree, cwd, name, NULL, found);
            free(beside);
        }
        free(name);
    }
    map_free(&seen, NULL);
    free(folder);
    buffer_free(&text);
}

const struct strings *source_tree_named(struct source_tree *tree, const char *cwd, const char *path,
                                        bool with_headers) {
    void **found = map_place_text(&tree->named[with_headers], path);
    if (!*found) {
        *found = xcalloc(1, sizeof(struct strings));
        scan(tree, cwd, path, with_headers, *found);
    }
    return *found;
}

void source_tree_free(struct source_tree *tree) {
    strings_free(&tree->walked);
    map_free(&tree->by_name, strings_destroy);
    map_free(&tree->named[0], strings_destroy);
    map_free(&tree->named[1], strings_destroy);
}

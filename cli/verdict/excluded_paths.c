#include "cli/verdict/excluded_paths.h"

#include "select/path.h"

#include <fnmatch.h>

static bool glob_matches(const char *glob, const char *name) {
    // "*" already crosses directories, so "**/" differs from "*/" only in that it may be empty.
    const char *any_depth = strstr(glob, "**/");
    if (!any_depth)
        return fnmatch(glob, name, FNM_LEADING_DIR) == 0;
    for (int depth = 0; depth < 2; depth++) {
        char *simpler =
            xasprintf("%.*s%s%s", (int)(any_depth - glob), glob, depth ? "*/" : "", any_depth + 3);
        bool matches = glob_matches(simpler, name);
        free(simpler);
        if (matches)
            return true;
    }
    return false;
}

static bool pattern_matches(const char *pattern, const char *path, const char *root) {
    // As a path first: that settles "./", "..", a final slash, links, and names with brackets.
    char *literal = path_canonical(pattern, root);
    const char *name = path_below(path, root), *glob = path_below(literal, root);
    bool matches = equal(literal, path) || path_below(path, literal) ||
                   (name && glob ? glob_matches(glob, name)
                                 : glob_matches(literal, path) || glob_matches(pattern, path));
    free(literal);
    return matches;
}

static bool is_system_header(const char *path, const char *root) {
    static const char *const marks[] = {"/usr/include/", "/usr/local/include/", "/include/c++/",
                                        "/lib/gcc/",     "/lib/gcc-cross/",     "/lib/clang/"};
    for (size_t i = 0; i < LENGTH(marks); i++)
        if (strstr(path, marks[i]))
            return !path_below(path, root) || equal(root, "/");
    return false;
}

const char *excluding_pattern(const char *path, const struct strings *patterns, const char *root) {
    ARRAY_EACH (pattern, patterns)
        if (pattern_matches(*pattern, path, root))
            return *pattern;
    return NULL;
}

bool path_is_excluded(const char *path, const struct strings *patterns,
                      const struct selection *selection) {
    return excluding_pattern(path, patterns, selection->root) ||
           (selection->origin == SELECTION_ALL && is_system_header(path, selection->root));
}

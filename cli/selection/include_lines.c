#include "cli/selection/include_lines.h"

#include "cli/selection/git.h"
#include "cli/source/language.h"

static const char *included_name(char *line) {
    char *name = line + strcspn(line, "\"<'");
    name += *name != 0;
    name[strcspn(name, "\">'")] = 0;
    for (char *up; (up = strstr(name, "./"));)
        name = up + 2;
    return name;
}

void include_lines_find(const char *root, enum naming naming, struct map *names) {
    static const char *const patterns[] = {
        "^[[:space:]]*#?[[:space:]]*(include|INCLUDE)[[:space:]]*[\"<']",
        "^[[:space:]]*#[[:space:]]*define[[:space:]]+[[:alnum:]_]+[[:space:]]+[\"<]"};
    struct repository tree = {.top = (char *)root};
    struct buffer found = {0};
    // Finding nothing counts as a failure for grep.
    GIT(&tree, &found, NULL, "grep", "--no-index", "--exclude-standard", "-I", "-z", "-E",
        "--no-color", "--no-line-number", "--no-column", "--no-full-name", "-e", patterns[naming]);
    // Each is "FILE\0LINE\n".
    for (char *file = found.data, *stop = file + found.size, *end; file < stop; file = end + 1) {
        char *line = file + strlen(file) + 1;
        end = line < stop ? memchr(line, '\n', stop - line) : NULL;
        if (!end)
            break;
        *end = 0;
        // Only Fortran includes without a #.
        if (language_of(file) >= LANGUAGE_C ||
            (language_of(file) == LANGUAGE_UNKNOWN && line[strspn(line, " \t")] == '#'))
            *map_place_text(names, included_name(line)) = names;
    }
    buffer_free(&found);
}

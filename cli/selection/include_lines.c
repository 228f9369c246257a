#include "cli/selection/include_lines.h"

#include "cli/selection/git.h"

static const char *included_name(char *line) {
    char *name = line + strcspn(line, "\"<'");
    name += *name != 0;
    name[strcspn(name, "\">'")] = 0;
    for (char *up; (up = strstr(name, "./"));)
        name = up + 2;
    return name;
}

void include_lines_visit(const char *root, include_visitor *visit, void *context) {
    struct repository tree = {.top = (char *)root};
    struct buffer found = {0};
    // Finding nothing counts as a failure for grep.
    GIT(&tree, &found, NULL, "grep", "--no-index", "--exclude-standard", "-I", "-z", "-E",
        "--no-color", "--no-line-number", "--no-column", "--no-full-name", "-e",
        "^[[:space:]]*#?[[:space:]]*(include|include_next|import|INCLUDE)[[:space:]]*[\"<']", "-e",
        "^[[:space:]]*#[[:space:]]*define[[:space:]]+[[:alnum:]_]+[[:space:]]+[\"<]");
    // Each is "FILE\0LINE\n".
    for (char *file = found.data, *stop = file + found.size, *end; file < stop; file = end + 1) {
        char *line = file + strlen(file) + 1;
        end = line < stop ? memchr(line, '\n', stop - line) : NULL;
        if (!end)
            break;
        *end = 0;
        bool is_macro = starts_with(line + strspn(line, " \t#"), "define");
        visit(included_name(line), is_macro, context);
    }
    buffer_free(&found);
}

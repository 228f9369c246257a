#include "cli/verdict/renumbering.h"

#include "cli/verdict/line_shapes.h"

// `operands` are those of a #line directive. One with no name stays in the file that it is in.
static bool leads_home(const char *operands, const char *path, bool is_home) {
    const char *quote = strchr(operands, '"');
    if (!quote)
        return is_home;
    char *name = xstrndup(quote + 1, strcspn(quote + 1, "\""));
    is_home = equal(lbasename(name), lbasename(path));
    free(name);
    return is_home;
}

bool *find_renumbered_lines(const char *path, const struct source *source,
                            const struct file_text *text) {
    size_t count = source->lines.count;
    bool *renumbered = xcalloc(count + 1, sizeof *renumbered), is_home = true;
    uint64_t known_as = 1;
    for (uint32_t number = 1; number <= count; number++, known_as++) {
        const struct source_line *line = source_line(source, number);
        const char *operands = line->kind == SOURCE_DIRECTIVE
                                   ? line_directive_operands(file_text_line(text, number))
                                   : NULL;
        if (operands) {
            known_as = strtoull(operands, NULL, 10) - 1;
            is_home = leads_home(operands, path, is_home);
        } else if (!is_home || known_as != number) {
            renumbered[number] = true;
            if (is_home && known_as <= count && line->kind >= SOURCE_DECLARATION)
                renumbered[known_as] = true;
        }
    }
    return renumbered;
}
